"""What any part may need: files, progress, limits on time, and parallel work."""
