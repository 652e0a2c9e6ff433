# The server that each SDK's own tests call.
sales:
  drop:
    per_person: 2
    line: false
    items:
      - { id: "42 a/b?", stock: 4, sold: 1 }
      - { id: gone, stock: 0 }
  room: {}
  show:
    per_person: 2
    line: false
    currency: BRL
    checkout_url: https://loja.example/checkout
    items: [{ id: full }, { id: half }]
    quotas:
      - { id: floor, size: 2, items: [full, half], lots: [{ name: First, prices: { full: 200, half: 100 } }] }
