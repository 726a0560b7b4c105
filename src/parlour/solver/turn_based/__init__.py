"""Games in which players move in turn, and see everything."""
