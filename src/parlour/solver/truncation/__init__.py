"""Games with no last position: solve the likeliest positions, and bound what is left."""
