"""Provibr's own schema: its migrations, its roles, and requests for exports."""
