# For the phones on a home network. In a file .env beside this one: ADDRESS=192.168.1.20
name: scorekeeper

services:
  app:
    build: ../..
    restart: unless-stopped
    # It backs up as it stops.
    stop_grace_period: 60s
    ports:
      - "${PORT:-8010}:8010"
    environment:
      SCOREKEEPER_PUBLIC_URL: "http://${ADDRESS:?set it to this computer's address on the home network}:${PORT:-8010}"
    volumes:
      - data:/data

volumes:
  data:
