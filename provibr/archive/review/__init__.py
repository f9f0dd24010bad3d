"""Review before release: what a reviewer sees of a held archive, and what their strikes do."""
