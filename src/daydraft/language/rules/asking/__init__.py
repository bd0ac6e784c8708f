"""What becomes of the clauses that were not applied: a question with options, or a quotation."""
