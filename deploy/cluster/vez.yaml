# Both nodes read this file.
public_url: http://localhost:8080
trusted_proxies: [172.28.0.10]   # nginx

sales:
  drop:
    title: Minha Loja
    # checkout_url: https://loja.example/checkout
    items:
      - { id: "41", stock: 25 }
      - { id: "42", stock: 25 }
