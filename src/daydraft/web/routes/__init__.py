"""The API's routes. They hold no rules: each one calls the planner, the library or a source."""
