"""Rules at a glance."""
