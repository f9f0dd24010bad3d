"""What may leave the host's database."""
