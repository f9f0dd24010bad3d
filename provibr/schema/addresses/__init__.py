"""Makes an address reach exactly its own mailbox's rows, whatever the source's locale.

Postgres's lower() depends on the locale: one turns İ into i, another I into a dotless i, and a
third leaves É as it is. So it only narrows the search, for which it has an index. What decides is a
pattern of the ways to write the address. `spellings` works both out for one address, and
`rewriting` puts them into the catalog's SQL.
"""

# The session's settings that carry them, so that one plan serves every address.
PATTERN = "provibr.address_pattern"
LOWERED = "provibr.address_lowered"
