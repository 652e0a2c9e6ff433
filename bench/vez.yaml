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
  # The same with a price, and then with that price coming from a quota's lots.
  priced:
    line: false
    waitlist: false
    checkout_url: https://loja.example/checkout
    currency: BRL
    items:
      - { id: "42", stock: 10000000, price: 200 }
      - { id: half, stock: 1000, price: 100 }
  lots:
    line: false
    waitlist: false
    checkout_url: https://loja.example/checkout
    currency: BRL
    items: [{ id: "42" }, { id: half, stock: 1000 }]
    quotas:
      - id: floor
        size: 10000000
        items: ["42", half]
        lots:
          - { name: First, size: 10000, prices: { "42": 200, half: 100 } }
          - { name: Second, size: 20000, prices: { "42": 260, half: 130 } }
          - { name: Third, prices: { "42": 320, half: 160 } }
  # Everyone waits for a mix, and each unit of `half` that is added completes one.
  mixes:
    line: false
    per_person: 4
    waitlist: { offer_rate: 100000/s }
    checkout_url: https://loja.example/checkout
    items: [{ id: full }, { id: half, stock: 0 }]
    quotas: [{ id: floor, size: 100000, items: [full, half] }]
  # A plain waiting room that lets everyone in, for the gate.
  open-door:
    line: { admit_rate: 1000000/s, max_active: 1000000, choose_time: 1h }
  # A line that moves briskly, and keeps those who fall silent.
  long:
    checkout_url: https://loja.example/checkout
    line: { admit_rate: 200/s, max_active: 100000, place_ttl: 24h }
    items:
      - { id: "41", stock: 5000000 }
      - { id: "42", stock: 5000000 }
  # A plain waiting room that keeps up with its visitors, for ever.
  room:
    line: { admit_rate: 2000/s, max_active: 1000000 }
  # A line with no wait, for whole purchases through the pages.
  quick:
    checkout_url: https://loja.example/checkout
    line: { admit_rate: 1000000/s, max_active: 1000000, reveal_delay: 0s }
    items:
      - { id: "42", stock: 10000000 }
