"""Writing out the user's context and the day's plan."""
