# For a public name, with HTTPS. In a file .env beside this one: DOMAIN=scores.example and a DATABASE_PASSWORD
name: scorekeeper-public

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    environment:
      DOMAIN: "${DOMAIN:?set it to the name that points to this computer}"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  # It publishes no port, because whoever reached it directly could forge the proxy's headers.
  app:
    build: ../..
    restart: unless-stopped
    depends_on:
      db:
        condition: service_healthy
    environment:
      SCOREKEEPER_PUBLIC_URL: "https://${DOMAIN}"
      SCOREKEEPER_PROXIES: "1"
      SCOREKEEPER_NEW_FAMILIES: "${NEW_FAMILIES:-members}"
      SCOREKEEPER_DATABASE_URL: postgresql://scorekeeper@db/scorekeeper
      # Not in the address, where some characters would need escaping.
      PGPASSWORD: "${DATABASE_PASSWORD:?set it to a long random text}"
    volumes:
      - data:/data

  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: scorekeeper
      POSTGRES_PASSWORD: "${DATABASE_PASSWORD}"
    healthcheck:
      # By TCP, on which it does not listen while it is still being set up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, scorekeeper]
      interval: 5s
      start_period: 60s
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  certificates:
  data:
  database:
