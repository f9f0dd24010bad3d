"""Handing the file over."""
