"""The game itself, in pure Python: no Flask, no database, no clock."""
