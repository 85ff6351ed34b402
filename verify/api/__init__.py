"""What each command does, as a Python function. Nothing else calls the runner."""
