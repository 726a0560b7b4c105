"""Games that add or multiply calls, each of which is an independent play."""
