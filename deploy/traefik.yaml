# Traefik's own settings, for either layout. The routes are in that layout's traefik-routes.yaml.
global:
  checkNewVersion: false
  sendAnonymousUsage: false

entryPoints:
  websecure:
    address: ":443"
    asDefault: true   # keeps your other routers off the entry point below
  # forwardAuth always waits 30 s and has no fallback, so it asks Vez by way of this entry point.
  vez-gate:
    address: "127.0.0.1:8081"
    forwardedHeaders:
      trustedIPs: [127.0.0.1/32]

# Answers in Vez's stead, if you choose to fail open. Nothing else routes to it.
ping:
  manualRouting: true

providers:
  file:
    filename: /etc/traefik/traefik-routes.yaml
