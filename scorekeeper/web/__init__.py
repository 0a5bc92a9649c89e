"""The pages. Each module with a blueprint named `bp` is registered."""
