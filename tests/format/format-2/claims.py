"""These certificates need no code of their own."""
