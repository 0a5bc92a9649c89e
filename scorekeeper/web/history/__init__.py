"""The history tab: games, leaderboard, records, players and the bin."""
