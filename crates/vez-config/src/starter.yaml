# yaml-language-server: $schema=vez.schema.json
#
# The configuration of Vez. It works as it is: run `vez serve`, and open
# http://127.0.0.1:8080/s/tenis. After an edit, run `vez check`, then restart or send SIGHUP.
# Only the values that you changed here are applied, so a restart never undoes a restock or a pause.
# A changed `stock` is the new total, restocks included.
#
# Every key but an item's `id` and `stock` is optional. Durations look like 250ms, 90s, 10m or 2h.

# Where visitors reach Vez. It may have a path prefix. Default: the listen address.
# public_url: https://fila.loja.example/vez

# The domain of the cookies, when Vez has a subdomain of its own. Default: this host only.
# cookie_domain: loja.example

# The sites that `return_to` may send a visitor back to, besides that of public_url, and whose
# scripts may call the visitors' routes.
# allowed_origins: [https://loja.example]

# The proxies whose X-Forwarded-For is believed: addresses, or blocks such as 10.0.0.0/8.
trusted_proxies: [127.0.0.1]

# Who passes the gate in front of your shop without a turn; see docs/develop/waiting-room.md.
# gate:
#   bypass_paths: [/static/*, /hooks/pix]
#   bypass_networks: [10.0.0.0/8]
#   staff_key: ${VEZ_STAFF_KEY}       # staff give it once, at /s/tenis/staff
#   fail: closed                      # or `open`: let everyone in while a sale cannot be served

# For `challenge: turnstile`, below.
# turnstile:
#   site_key: 0x4AAAAAAA
#   secret: ${VEZ_TURNSTILE_SECRET}
#   base_url: https://challenges.cloudflare.com

# The language when the browser asks for none that Vez has: pt-BR, en or es.
locale: pt-BR

# Where phones without a country code are, and whether 02/11 in an import has the day first.
# Without it, the country is BR under pt-BR. Under en or es, each phone then needs its +code.
# country: BR

# For the times written in this file, and those shown to visitors. A sale can have its own.
time_zone: America/Sao_Paulo

# A folder of images and fonts that Vez serves, relative to this file.
# assets: assets

# A folder of files that replace the pages' own templates, styles and texts.
# templates: templates

# How people and your shop are told. One key names a channel's kind: webhook, email, sms, whatsapp,
# web_push or fcm; docs/run/channels.md has them all. ${NAME} is read from the environment.
# `vez channel test NAME` sends a trial message.
# channels:
#   shop:
#     webhook:
#       url: https://loja.example/hooks/vez
#       secret: ${VEZ_WEBHOOK_SECRET}   # `vez channel keys` makes one
#   mail:
#     email: { url: "smtp://127.0.0.1:1025", from: "Loja <fila@loja.example>" }
#     rate: 14/s                        # default: auto

# Limits on SMS and WhatsApp messages, which cost money.
# paid_messages:
#   countries: [BR]                     # default: `country`; [any] allows all
#   per_day: 1000                       # the most that visitors can cause on one channel, besides offers
#   per_client: 20                      # the most that one network can cause in a day

# How buyers pay. With a Pix key you need no account anywhere: check your bank, and mark each order as
# paid in the dashboard. The other two confirm by themselves. `vez payments test NAME` tries one.
payments:
  pix:
    pix_key: { key: loja@loja.example, name: Minha Loja, city: Sao Paulo }   # put your own here
#   mp:
#     mercado_pago: { access_token: "${VEZ_MP_TOKEN}", webhook_secret: "${VEZ_MP_SECRET}" }
#   card:
#     stripe: { secret_key: "${VEZ_STRIPE_KEY}", webhook_secret: "${VEZ_STRIPE_SECRET}" }

# Settings that every sale starts from: any key that a sale takes.
defaults:
  brand:
    name: Minha Loja
    # url: https://loja.example       # where "back to the shop" leads
    # logo: logo.svg                  # a file in `assets`, a path on this host, or a URL
    color: "#cc420c"                  # the accent; in quotes, since # starts a comment
    background: "#faf7f2"             # the text turns light on a dark one

sales:
  tenis:                              # the sale's id; its page is /s/tenis
    title: Tênis Aurora
    description: Edição limitada. Um par por pessoa.
    # image: aurora.jpg               # the product's picture, given as `logo` is

    # alias: drop                     # /s/drop and its gate mean the current or next such sale
    # lobby_opens_at: 2027-03-01 09:30  # people may join from then on, and their order is drawn
    # opens_at: 2027-03-01 10:00      # in time_zone, or RFC 3339. Default: open now
    # closes_at: 2027-03-08 10:00     # ends the line; running checkouts finish. Default: never

    currency: BRL
    # fee: 5.00                       # added to each unit
    # shipping: 25.00                 # added once to each order
    # payments: [pix]                 # the methods that this sale takes. Default: all

    # To use your own checkout instead: a buyer goes there with ?vez_hold=ID&vez_pass=PASS.
    # checkout_url: https://loja.example/checkout

    per_person: 1                     # the most units for one buyer
    identity: []                      # any of cpf, email (verified by link), account (signed by you)
    # account_url: https://loja.example/entrar   # where you sign a visitor in
    invite_only: false                # whether joining takes a code, or being on a list: `vez invites`
    # notify: []                      # the channels to use, by name. Default: every channel
    retention: 90d                    # details are erased this long after their entry or hold
                                      # ends, and the sale this long after it closes

    # Without items, the sale is a plain waiting room.
    #   id     your SKU
    #   name   what visitors see. Default: the id
    #   stock  all units ever put on sale, sold ones included
    #   price  of one unit
    #   sold   units of that stock that were sold before Vez. Default: 0
    items:
      - { id: "38", name: "38", stock: 5, price: 899.90, sold: 0 }
      - { id: "39", name: "39", stock: 8, price: 899.90 }
      - { id: "40", name: "40", stock: 10, price: 899.90 }
      - { id: "41", name: "41", stock: 10, price: 899.90 }
      - { id: "42", name: "42", stock: 10, price: 899.90 }
      - { id: "43", name: "43", stock: 7, price: 899.90 }

    # Capacity that items share, such as full and half tickets. Its lots change the prices by
    # themselves: each ends at its size or its time.
    # quotas:
    #   - id: pista
    #     size: 500
    #     items: [inteira, meia]
    #     lots:
    #       - { name: 1º lote, size: 100, until: 2027-03-02 00:00, prices: { inteira: 200, meia: 100 } }
    #       - { name: 2º lote, prices: { inteira: 260, meia: 130 } }
    # tickets: false                  # a QR code for each unit sold. Default: true with quotas

    # These are the defaults. `line: false` leaves only the holds that the shop makes itself.
    line:
      order: draw                     # how the lobby becomes the line; or `arrival`
      reveal: delay                   # a place sees the items after reveal_delay; or `turn`: at its
                                      # turn, or once an item has run out
      reveal_delay: 5s                # the line waits this long for each new place
      admit_rate: 20/s                # how fast turns are given; also 67/m, or `auto`: checkout
                                      # slots divided by the measured checkout time
      max_active: 200                 # the most people choosing or in checkout at once
      choosers_per_unit: 1            # the most choosers without wants for each free unit
      choose_time: 2m                 # how long a turn lasts; in a plain waiting room, the visit
      away_after: 3m                  # after this much silence the line passes a place, which
                                      # keeps its rank
      place_ttl: 1h                   # after this much silence a place expires
      on_lapse: front                 # a first hold that lapses unpaid: keep the rank (`front`),
                                      # go to the `back`, or `leave`
      renew: false                    # in a plain waiting room: each request through the gate
                                      # extends the turn
      # health:                       # slows turns while this page is slow or failing
      #   url: https://loja.example/healthz
      #   every: 2s
      #   slow_after: 1s

    # Off unless present. These are its defaults.
    bots:
      human_time: 2s                  # a join that comes sooner after its challenge is delayed, and
      max_delay: 60s                  # one with no challenge waits at least half of this
      challenge: form                 # or `proof_of_work`, or `turnstile`
      work: 500                       # the keys that a proof of work takes to find, on average
      per_network: 20                 # past this many hasty joins or proofs of work in ten minutes,
                                      # a network's cost more

    # These are the defaults too.
    checkout:
      # hold_time: 10m                # how long units are held until payment starts; 90s with a
                                      # checkout_url
      payment_time: 10m               # starting payment adds this, unless the charge gives its expiry
      max_payment_time: 35m           # the longest that a hold lasts after payment starts
      payment_grace: 30s              # extra time for the payment's notification, unseen by the buyer
      review_time: 24h                # how long a hold waits for you after "I have paid"
      ask: []                         # besides name and e-mail: any of cpf, phone, address
      # questions:
      #   - { label: Entrega, options: [Correios, Retirar na loja] }
      #   - { label: Recado, optional: true }

    # And these. `waitlist: false` turns it off.
    waitlist:
      # offer_time: 15m               # how long an offer lasts, from its delivery; 24h in a raffle
      short_offer_time: 5m            # the same while someone waits in line, or within two hours
                                      # of closes_at
      offer_rate: 10/s                # how fast offers go out
      accept_rate: 10/s               # how fast accepts become holds
      max_skips: 3                    # a party that does not fit is passed over this often; then
                                      # units are saved up for it
      max_misses: 2                   # the decline, missed offer or lapsed hold that ends an entry
      # quiet_hours: 22:00-08:00      # offers made in these hours start at their end
      leftovers: stock                # or `door`: the shop can hold free units after the close
      # confirm: false                # whether a visitor must confirm by a link; true in a raffle
      max_no_shows: 2                 # with more, a person ranks behind everyone else
      no_show_memory: 180d            # how long a no-show counts
      # For a raffle, set `line: false`, and add `draw_at: 2027-03-03 10:00` here.

  # Tables or rentals: with reusable items, a host runs the list and nothing is sold.
  # jantar:
  #   hours: { mon: 18:00-23:00, tue: 18:00-23:00, wed: 18:00-23:00, thu: 18:00-23:00,
  #            fri: 18:00-00:30, sat: "12:00-15:00, 18:00-00:30", sun: 12:00-16:00 }
  #   waitlist: { offer_time: 5m, call_delay: 10s, late_time: 10m }
  #   items:
  #     - { id: mesa-2, stock: 6, reusable: true, seats: 2, use_time: 1h }
