"""A policy is a rule for choosing moves. These audit one, put one in words, play against one and simulate one."""
