"""Verifiable "download my data" exports for any application on PostgreSQL."""
