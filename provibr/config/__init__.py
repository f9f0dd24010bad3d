"""The settings, and where the files that ship with Provibr are."""
