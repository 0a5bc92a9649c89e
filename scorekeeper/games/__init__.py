"""What people do: start a game, record, correct. Each function that writes is one transaction."""
