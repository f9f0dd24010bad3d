"""`bin/soak`: a whole deployment under a seeded stream of faults, and an audit afterwards."""
