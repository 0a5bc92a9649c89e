"""Keeps score and settles the rules for Phase 10 played with a real deck."""
