"""Formats that others define: mail addresses, deflate, CSV and signed webhooks."""
