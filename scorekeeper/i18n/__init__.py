"""Puts the engine's values into the reader's language."""
