"""The rules of planning: tasks, cards, capacity, ranking and the living plan. No I/O."""
