# Vez at https://fila.loja.example, with the whole shop behind one waiting room.
# With no waiting room, you need only public_url and trusted_proxies.
public_url: https://fila.loja.example
cookie_domain: loja.example   # so that requests to the shop carry the place
allowed_origins: [https://loja.example]   # where visitors may be sent back to
trusted_proxies: [127.0.0.1]   # the address that the proxy connects from

gate:
  # Your payment provider has no place in line, so list its webhook here.
  bypass_paths: [/hooks/pix, /static/*, /favicon.ico, /robots.txt]
  bypass_networks: [192.0.2.0/24]   # your office; or remove the line
  staff_key: ${VEZ_STAFF_KEY}

sales:
  drop:   # the proxy's file names it too
    title: Minha Loja
    line:
      max_active: 200    # visitors in the shop at once
      admit_rate: 5/s
      choose_time: 10m   # a visit ends this long after its last request
      renew: true
