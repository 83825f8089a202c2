# A server, a broker and two workers. docs/cluster.md says how to start them.
name: entail

x-entail: &entail
  image: entail
  environment: &environment
    ENTAIL_NATS: nats://entail:${NATS_PASSWORD:?set it to a long string of letters and digits}@broker
  depends_on: [broker]
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s

services:
  broker:
    image: nats:2.10-alpine
    command: [--config, /etc/nats/entail.conf]
    configs:
      - {source: broker, target: /etc/nats/entail.conf}
    environment:
      # NATS parses the value, and without the inner quotes may take it for a number.
      QUOTED_PASSWORD: '"${NATS_PASSWORD}"'
    restart: unless-stopped

  server:
    <<: *entail
    build: ..
    environment:
      <<: *environment
      # A proxy on the host comes from the network's gateway.
      ENTAIL_TRUSTED_PROXY: &gateway 172.29.180.1
    # For that proxy and Prometheus alone. /metrics is refused to whoever comes through a proxy.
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

configs:
  broker:
    content: |
      jetstream {}
      authorization { user: entail, password: $$QUOTED_PASSWORD }

networks:
  default:
    ipam:
      config:
        - {subnet: 172.29.180.0/24, gateway: *gateway}

volumes:
  data:
