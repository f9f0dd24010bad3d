"""The catalog file: its keys, its names and loading it. Nothing here opens a connection."""
