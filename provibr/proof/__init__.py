"""Signing and verifying archives and receipts."""
