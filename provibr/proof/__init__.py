"""The file and its evidence."""
