# The server that each SDK's own tests call.
sales:
  drop:
    per_person: 2
    line: false
    items:
      - { id: "42 a/b?", stock: 4, sold: 1 }
      - { id: gone, stock: 0 }
  room: {}
