"""What the formats share: text, tables, dates, durations, repeats, and the result that a reader fills."""
