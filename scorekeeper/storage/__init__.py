"""Opening, migrating and writing to the database."""
