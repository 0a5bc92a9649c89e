"""Importing: `read` a file, `plan` what its games would do, `save` them, and `undo` that.

Each format has a module, and people's own score sheets the package `sheets`.
"""
