"""The data: tasks, settings, cards, the draft and the snapshot."""
