"""Which candidate ranks higher, and why."""
