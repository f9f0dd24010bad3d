"""How the host's tables refer to each other, by declared keys and by names."""
