# nginx, two nodes and Redis, with the sale at http://localhost:8080/s/drop. In this folder:
#
#   for name in REDIS_PASSWORD VEZ_ADMIN_KEY VEZ_SHOP_KEY VEZ_SECRET_KEY; do echo "$name=$(openssl rand -hex 24)"; done >.env
#   docker load --input PATH/vez-0.1.0-linux-x86_64.image.tar   # docs/run/install.md says how to get it
#   echo VEZ_VERSION=0.1.0 >>.env
#   docker compose up --detach
#   docker compose exec vez1 vez reset-password   # prints the link that makes the owner
#
# To roll out a new VEZ_VERSION or vez.yaml with no gap, take a backup, and replace one node at a time:
#
#   for n in 1 2; do
#     docker compose up --detach --force-recreate --no-deps vez$n
#     until curl -sf 127.0.0.1:808$n/readyz; do sleep 1; done
#   done
#
# All four containers share a machine, so this survives the loss of a node, but not of that machine.
# nginx speaks plain HTTP, and hides /metrics. docs/run/stores.md says more about nodes.
#
# The addresses are fixed, since nginx looks a name up only once, and vez.yaml must name the proxy.
name: vez

x-node: &node
  image: localhost/vez:${VEZ_VERSION:?see the top of compose.yaml}
  pull_policy: never
  environment:
    VEZ_CONFIG: /etc/vez/vez.yaml
    VEZ_STORE: redis://:${REDIS_PASSWORD:?see the top of compose.yaml}@redis:6379
    VEZ_ADMIN_KEY: ${VEZ_ADMIN_KEY:?see the top of compose.yaml}
    VEZ_SHOP_KEY: ${VEZ_SHOP_KEY:?see the top of compose.yaml}
    VEZ_SECRET_KEY: ${VEZ_SECRET_KEY:?see the top of compose.yaml}
  # The folder, since a file that is mounted alone goes stale when an editor replaces it.
  volumes: [".:/etc/vez:ro", "archive:/data"]
  depends_on:
    redis: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 30s
  ulimits: { nofile: 131072 }
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  nginx:
    image: nginx:stable-alpine
    ports: ["8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    networks: { default: { ipv4_address: 172.28.0.10 } }
    restart: unless-stopped
    ulimits: { nofile: 131072 }

  # Each node's own port is for /metrics and /readyz.
  vez1:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]
    networks: { default: { ipv4_address: 172.28.0.11 } }

  vez2:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]
    networks: { default: { ipv4_address: 172.28.0.12 } }

  redis:
    image: redis:7-alpine
    command: [redis-server, /etc/redis.conf, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["./redis.conf:/etc/redis.conf:ro", "redis:/data"]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      start_period: 2m
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.0.0/24, ip_range: 172.28.0.128/25, gateway: 172.28.0.1 }]

volumes:
  archive:
  redis:
