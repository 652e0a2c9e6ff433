# Vez under /vez on the shop's domain. This file goes with ../traefik.yaml.
# Change loja.example, the certificate, the shop's address and the sale's name (drop).
# For a shop with no waiting room, remove the line `middlewares: [vez-gate]`.
#
# FAIL OPEN: uncomment the #open lines, in two places, to let everyone in while Vez fails its health check.

tls:
  certificates:
    - certFile: /etc/ssl/loja.example.crt
      keyFile: /etc/ssl/loja.example.key

http:
  routers:
    # Vez's pages, dashboard and API.
    vez:
      rule: Host(`loja.example`) && PathPrefix(`/vez/`) && !PathRegexp(`^/vez/metrics`)
      service: vez
      tls: {}
    shop:
      rule: Host(`loja.example`)
      middlewares: [vez-gate]
      service: shop
      tls: {}
    vez-gate:
      entryPoints: [vez-gate]
      rule: PathPrefix(`/v1/gate/`)
      service: vez-gate
    #open vez-gate-or-open:
    #open   entryPoints: [vez-gate]
    #open   rule: PathPrefix(`/v1/gate/`)
    #open   priority: 1000
    #open   service: vez-gate-or-open

  middlewares:
    vez-gate:
      forwardAuth:
        address: http://127.0.0.1:8081/v1/gate/drop/redirect
        trustForwardHeader: false
        authRequestHeaders: [Cookie, Authorization, Vez-Staff-Key]
        # Drops the visitor's own Vez-* and Vez_* headers, and hands Vez's to the shop.
        authResponseHeadersRegex: (?i)^vez[-_]
        maxResponseBodySize: 65536

  services:
    shop:
      loadBalancer:
        servers: [{ url: "http://127.0.0.1:3000" }]
    vez:
      loadBalancer:
        servers: [{ url: "http://127.0.0.1:8080" }]
        serversTransport: vez
    vez-gate:
      loadBalancer:
        servers: [{ url: "http://127.0.0.1:8080" }]
        serversTransport: vez-gate
    #open     healthCheck: { path: /healthz, interval: 1s, timeout: 10s }
    #open vez-gate-or-open:
    #open   failover: { service: vez-gate, fallback: ping@internal }

  serversTransports:
    vez:
      maxIdleConnsPerHost: 64
      forwardingTimeouts: { idleConnTimeout: 60s }
    vez-gate:
      maxIdleConnsPerHost: 64
      forwardingTimeouts: { idleConnTimeout: 60s, dialTimeout: 3s, responseHeaderTimeout: 3s }
