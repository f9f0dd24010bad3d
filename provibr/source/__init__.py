"""Reading the host's database."""
