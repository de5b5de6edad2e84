# Three nodes, PostgreSQL and etcd on one host. The nodes answer on its loopback, at ports 7461 to 7463.
#   MUSTER_API_KEY=... POSTGRES_PASSWORD=... docker compose -f docs/deploy/compose.yaml up --build
name: muster

x-node: &node
  build: {context: ../.., dockerfile: docs/deploy/Containerfile}
  restart: unless-stopped
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  stop_grace_period: 30s
  depends_on:
    postgres: {condition: service_healthy}
    etcd: {condition: service_healthy}
  environment:
    MUSTER_API_KEY: ${MUSTER_API_KEY:?make one with openssl rand -hex 32}
    MUSTER_READ_KEY: ${MUSTER_READ_KEY:-}
    MUSTER_PLACEMENT_URL: ${MUSTER_PLACEMENT_URL:-}
    MUSTER_PLACEMENT_SECRET: ${MUSTER_PLACEMENT_SECRET:-}
    MUSTER_EVENTS_URL: ${MUSTER_EVENTS_URL:-}
    MUSTER_EVENTS_SECRET: ${MUSTER_EVENTS_SECRET:-}
    MUSTER_PREVIOUS_API_KEY: ${MUSTER_PREVIOUS_API_KEY:-}
    MUSTER_PREVIOUS_READ_KEY: ${MUSTER_PREVIOUS_READ_KEY:-}
    MUSTER_PREVIOUS_PLACEMENT_SECRET: ${MUSTER_PREVIOUS_PLACEMENT_SECRET:-}
    MUSTER_PREVIOUS_EVENTS_SECRET: ${MUSTER_PREVIOUS_EVENTS_SECRET:-}
    MUSTER_STORE: postgres://muster@postgres/muster
    PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    MUSTER_ETCD: etcd:2379
    MUSTER_NODE_LISTEN: 0.0.0.0:7456
    # Only this file's network reaches the nodes' ports and etcd. Across hosts, use TLS in place of this.
    MUSTER_INSECURE_CLUSTER: "true"

services:
  node1: {<<: *node, command: [serve, --node, "node1:7456"], ports: ["127.0.0.1:7461:7455"]}
  node2: {<<: *node, command: [serve, --node, "node2:7456"], ports: ["127.0.0.1:7462:7455"]}
  node3: {<<: *node, command: [serve, --node, "node3:7456"], ports: ["127.0.0.1:7463:7455"]}

  postgres:
    image: docker.io/library/postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: muster
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, muster], interval: 2s, retries: 30}

  # It holds only who is up, so it needs no volume.
  etcd:
    image: quay.io/coreos/etcd:v3.5.21
    restart: unless-stopped
    command: [etcd, --listen-client-urls, "http://0.0.0.0:2379", --advertise-client-urls, "http://etcd:2379"]
    healthcheck: {test: [CMD, etcdctl, endpoint, health], interval: 2s, retries: 30}

volumes:
  postgres:
