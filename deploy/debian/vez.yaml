# This file may stay empty: the dashboard can set up the shop and its sales.
# After a change, run `systemctl reload vez`.

# Behind a proxy on this machine:
# public_url: https://fila.loja.example
# trusted_proxies: [127.0.0.1]
