"""The JSON routes. Each module with a blueprint named `bp` is registered under /api/v1."""
