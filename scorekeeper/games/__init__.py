"""What people do: start, record, correct. Each function that writes is one transaction."""
