"""Workers for long work that has been cut into independent pieces."""
