"""Reading rows: snapshot, encoding and fetch."""
