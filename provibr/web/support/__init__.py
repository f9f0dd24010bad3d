"""What support sees and does."""
