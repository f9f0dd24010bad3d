"""An embedded Postgres and a sample host."""
