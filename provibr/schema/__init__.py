"""What a database holds, and whether a catalog is sound for it."""
