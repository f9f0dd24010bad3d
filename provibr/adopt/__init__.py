"""Helping someone write a catalog. The worker and web never import it."""
