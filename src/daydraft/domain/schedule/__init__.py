"""Who gets the day's time, how much, and when."""
