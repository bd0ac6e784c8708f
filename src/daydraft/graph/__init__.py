"""Wiring and routing of the planner graph."""
