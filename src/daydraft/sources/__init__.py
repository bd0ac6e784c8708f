"""The tasks and calendars people already have: reading them, reading them again, and exports."""
