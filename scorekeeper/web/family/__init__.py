"""Home, the links that let phones in, and the family's own pages."""
