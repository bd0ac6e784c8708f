"""From a user's tasks to the day's candidates."""
