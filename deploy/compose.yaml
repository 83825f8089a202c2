# A server, a broker and two workers. docs/cluster.md says how to start them.
name: entail

x-entail: &entail
  image: entail
  environment:
    ENTAIL_NATS: nats://entail:${NATS_PASSWORD:?set it to a long string of letters and digits}@broker
  depends_on: [broker]
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s

services:
  broker:
    image: nats:2.10-alpine
    command: [--jetstream, --user, entail, --pass, "${NATS_PASSWORD}"]
    restart: unless-stopped

  server:
    <<: *entail
    build: ..
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

  worker:
    <<: *entail
    pull_policy: never
    command: [worker, --workers, "1"]
    deploy:
      replicas: 2
    # The image's check is for a server.
    healthcheck:
      disable: true

volumes:
  data:
