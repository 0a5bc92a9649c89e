"""The server's targets, each measured against a real server process over loopback."""
