"""What the user reads: reasons, warnings, changes and answers."""
