"""Nash equilibria, where players move at once or keep secrets, and their payoffs have no fixed sum."""
