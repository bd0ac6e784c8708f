"""What each action does to the draft and to the tasks."""
