"""From sources to a stored library."""
