"""What a family's games add up to: statistics, ratings, records, chances and chart geometry."""
