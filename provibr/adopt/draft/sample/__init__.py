"""What a bounded sample of rows adds to the names, types and keys.

Only names and counts leave this package. No value does, except one that spells a table's name.
"""
