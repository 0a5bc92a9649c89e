"""Files in and out. `reader` understands one, `importer` saves what it found, `exporter` writes them."""
