# An ordinary drop with the default limits. Polls list all six sizes, as they do on the day.
sales:
  drop:
    checkout_url: https://loja.example/checkout
    items:
      - { id: "38", stock: 500 }
      - { id: "39", stock: 800 }
      - { id: "40", stock: 1000 }
      - { id: "41", stock: 1000 }
      - { id: "42", stock: 1000 }
      - { id: "43", stock: 700 }
  # For holds that the shop makes, which must never run out.
  shelf:
    line: false
    waitlist: false
    items:
      - { id: "42", stock: 10000000 }
