"""Why rows that lead to the subject may still not be theirs. Each rule gives its evidence.

A firm doubt is a sign of another person. A weak one only says that the names are not enough, so a
sample of rows can lift it.
"""
