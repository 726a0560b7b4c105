"""Solving with a proved interval at each node, for values that are irrational or rest on unexplored positions."""
