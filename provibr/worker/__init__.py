"""The tasks: build, notify, tick and expire."""
