"""Builds exports and runs the periodic tasks."""
