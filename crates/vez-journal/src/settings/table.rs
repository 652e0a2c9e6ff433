//! Every setting of a sale, declared once.
//!
//! A row gives the setting's number in the journal, its name, its stored type and its default.
//! Then, where they apply:
//!
//! - `written T`: the type that reads it from YAML and JSON, from `vez-config/src/values`.
//! - `required T`: the same, for a key that cannot be left out.
//! - `since N`: the format that added it. Older journals read as its default, so that default can
//!   never change. A sale can set another value only once every node reads format `N`.
//! - `exported false`: the readable part of a journal's export leaves it out.
//!
//! A row's comment becomes its description in the JSON Schema, the OpenAPI document and
//! `docs/reference/settings.md`. It ends with "Default: …". A test checks each default that is in
//! backticks.

/// Hands the table to the macro `$expand`. This crate makes the stored types from it, and
/// `vez-config` makes the types that people write.
#[macro_export]
macro_rules! settings_table {
    ($expand:ident) => {
        $expand! {
            choices {
                /// How the lobby becomes the line.
                LobbyOrder as "Order" { 0 Draw, 1 Arrival }
                /// When a waiting place sees the items: after `reveal_delay`, or else at its turn or
                /// once an item has run out.
                Reveal as "Reveal" { 0 Delay, 1 Turn }
                /// What becomes of a place whose first hold lapses before payment has started.
                OnLapse as "OnLapse" { 0 Front, 1 Back, 2 Leave }
                /// What becomes of the free units at the close. With `Door`, the shop can still hold them.
                Leftovers as "Leftovers" { 0 Stock, 1 Door }
                /// What a join has to answer. `Form` only dates the form, and a join without it is delayed.
                Challenge as "Challenge" { 0 Form, 1 ProofOfWork, 2 Turnstile }
            }

            /// The settings of one sale, such as a drop or an event.
            Settings, written SaleSpec as "SaleSettings", expecting "a sale's settings, such as title and items" {
                /// The heading of the sale's page. Default: the sale's id.
                0 title: String = String::new(), written Text;
                /// A sentence or two under the title.
                1 description: Option<String> = None, written Text, exported false;
                /// The product's picture.
                2 image: Option<String> = None, written Image, exported false;
                /// How the pages look.
                3 brand: Brand = Brand::default(), written BrandSpec, exported false;
                /// A name that successive sales share. For the pages and the gate, it means the
                /// current or next sale that has it. It must not be the id of a sale.
                16 alias: Option<String> = None, written SaleId, exported false;
                /// When the lobby opens: people may join from then until `opens_at`. It needs a
                /// line, and a later `opens_at`. Default: no lobby.
                15 lobby_opens_at: Option<Moment> = None, written Time;
                /// When the sale opens. Default: open now.
                4 opens_at: Option<Moment> = None, written Time;
                /// When the sale closes. It must be later than `opens_at`. Default: never.
                5 closes_at: Option<Moment> = None, written Time;
                /// When guests may join, by weekday. Only with reusable items. If you give any day,
                /// the others are closed. Default: always open.
                27 hours: Option<OpeningHours> = None, written OpeningHoursSpec, since 4;
                /// Your own checkout. Vez sends each buyer there with `?vez_hold=ID&vez_pass=PASS`.
                /// Without it, buyers pay in Vez. If the sale has no payment method either, the
                /// page leads back to `return_to`, or else shows the hold's id.
                6 checkout_url: Option<String> = None, written WebUrl, exported false;
                /// The most units for one place or one person. Default: `1`.
                7 per_person: u32 = 1, written Count<1, MAX_PER_PERSON>;
                /// The currency of the prices. Default: the sale has no prices.
                21 currency: Option<Currency> = None, written CurrencyCode, since 4;
                /// An amount that is added to the price of each unit. Default: none.
                22 fee: Option<Price> = None, written Money, since 4;
                /// An amount that is added once to each order. Default: none.
                23 shipping: Option<Price> = None, written Money, since 4;
                /// The payment methods that this sale takes, by name. Default: all that take its currency.
                24 payments: Option<Vec<String>> = None, written Vec<ChannelName>, since 4;
                /// What a visitor must give to join. `email` needs an e-mail channel or a webhook,
                /// to send the link that verifies the address. Default: nothing.
                17 identity: IdentitySettings = IdentitySettings::default(), written Vec<IdentityKind>;
                /// Where your shop signs a visitor in, for `identity: [account]`. Vez adds
                /// `?vez_sale=ID`. Default: `brand.url`.
                18 account_url: Option<String> = None, written WebUrl, exported false;
                /// Whether a visitor needs an invite code, or must be on a list, to join. Default:
                /// `false`.
                19 invite_only: bool = false, written bool;
                /// Defences that make bots slower and more costly. `true` turns them on with their
                /// defaults, as the file from `vez init` does. Default: `false`.
                20 bots: BotSettings = BotSettings::default(), written Switch<BotSpec>;
                /// What is on sale. Without items, the sale is a plain waiting room.
                8 items: Vec<ItemSettings> = Vec::new(),
                    written #[schemars(length(max = MAX_ITEMS))] Vec<ItemSpec>;
                /// Capacity that several items share, with its price lots. An item can be in
                /// several quotas. Default: none.
                25 quotas: Vec<QuotaSettings> = Vec::<QuotaSettings>::new(), written #[schemars(length(max = MAX_QUOTAS))] Vec<QuotaSpec>, since 4;
                /// Whether each sold unit has a ticket with a QR code, to show at the door.
                /// Default: true if the sale has quotas.
                26 tickets: Option<bool> = None, written bool, since 4, exported false;
                /// The waiting line. With `false`, the sale has only direct holds and its waitlist.
                /// Default: on.
                9 line: LineSettings = LineSettings::default(), written Switch<LineSpec>;
                /// How long a hold lasts, and what the order's form asks.
                10 checkout: CheckoutSettings = CheckoutSettings::default(), written CheckoutSpec;
                /// The waitlist, or `false` for none. Default: on.
                11 waitlist: WaitlistSettings = WaitlistSettings::default(), written Switch<WaitlistSpec>;
                /// The channels that this sale uses, by name. Default: every channel.
                12 notify: Option<Vec<String>> = None, written Vec<ChannelName>;
                /// The zone of this sale's times, quiet hours and messages. Default: the file's.
                13 time_zone: String = "UTC".to_owned(), written Zone;
                /// How long Vez keeps a person's details after their entry or hold ends, and the
                /// sale after it closes. Default: `90d`.
                14 retention: Span = Span::days(90), written Duration;
            }

            Brand, written BrandSpec as "BrandSettings", expecting "keys such as name and logo" {
                /// The shop's name, in the page's header.
                0 name: Option<String> = None, written Text;
                /// Where the link back to the shop leads. Default: the visitor's `return_to`.
                1 url: Option<String> = None, written WebUrl;
                /// The shop's logo. The header shows it instead of the name.
                2 logo: Option<String> = None, written Image;
                /// The accent colour. Default: `"#1c1917"`, or white on a dark background.
                3 color: Option<[u8; 3]> = None,
                    written #[serde(default, deserialize_with = "Color::even_if_empty")] Color;
                /// The colour of the page's background. Default: `"#faf7f2"`.
                4 background: Option<[u8; 3]> = None,
                    written #[serde(default, deserialize_with = "Color::even_if_empty")] Color;
            }

            ItemSettings, written ItemSpec as "ItemSettings", expecting "an item, such as { id: 42, stock: 50 }" {
                /// Your own id for the item, such as its SKU.
                0 id: String = String::new(), required ItemId;
                /// What visitors see. Default: the id.
                1 name: String = String::new(), written Text;
                /// All units ever put on sale, sold ones included. It is required, unless the item
                /// is in a quota.
                2 stock: Option<u32> = None, written Count<0, MAX_STOCK>;
                /// How many units of that stock were sold before Vez. Default: `0`.
                3 sold: u32 = 0, written Count<0, MAX_STOCK>;
                /// The price of one unit. With a `currency`, every item needs one, here or in its
                /// lots. A free item has 0.
                4 price: Option<Price> = None, written Money, since 4;
                /// Whether each unit comes back after use, as a table does. It must be the same for
                /// every item. A host then runs the sale, which has no line, prices, quotas,
                /// raffle, identity, invites, confirmation or quiet hours. It ignores what
                /// `defaults` say about those, and about `offer_time` and `max_skips`. Default:
                /// `false`.
                5 reusable: bool = false, written bool, since 4;
                /// How many people one reusable unit seats. Give it for every item or for none.
                /// Without it, a party asks for a number of units.
                6 seats: Option<u32> = None, written Count<1, MAX_PARTY>, since 4;
                /// How long a party keeps a reusable unit, until Vez has measured that. From `1s`
                /// to `24h`. Default: `1h`.
                7 use_time: Option<Span> = None, written Within<1_000, { MAX_USE_TIME.0 }>, since 4;
            }

            OpeningHours, written OpeningHoursSpec as "OpeningHours", expecting "hours by weekday, such as { fri: 18:00-23:00 }" {
                /// Monday's hours. Default: closed.
                0 mon: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Tuesday's hours. Default: closed.
                1 tue: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Wednesday's hours. Default: closed.
                2 wed: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Thursday's hours. Default: closed.
                3 thu: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Friday's hours. Default: closed.
                4 fri: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Saturday's hours. Default: closed.
                5 sat: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Sunday's hours. Default: closed.
                6 sun: Vec<TimeRange> = Vec::new(), written DayHours;
            }

            QuotaSettings, written QuotaSpec as "QuotaSettings", expecting "a quota, such as { id: floor, size: 500, items: [full, half] }" {
                /// The quota's name in the dashboard and the API. Keep it the same once one of its
                /// lots has begun.
                0 id: String = String::new(), required ItemId;
                /// The most units of its items together, sold ones included.
                1 size: u32 = 0, required Count<0, MAX_STOCK>;
                /// The ids of the items that share the quota.
                2 items: Vec<String> = Vec::new(), required Vec<ItemId>;
                /// Prices that follow one another. When a lot ends, the next begins. Default: the
                /// items' own prices.
                3 lots: Vec<Lot> = Vec::new(), written #[schemars(length(max = MAX_LOTS))] Vec<LotSpec>;
            }

            Lot, written LotSpec as "Lot", expecting "a lot, such as { name: First lot, size: 100, prices: { full: 200 } }" {
                /// What visitors see.
                0 name: String = String::new(), required Text;
                /// The lot ends when this many of its units are held or sold. Default: no limit.
                1 size: Option<u32> = None, written Count<1, MAX_STOCK>;
                /// The lot ends at this time. Default: never.
                2 until: Option<Moment> = None, written Time;
                /// The price of one unit, by item id. An item that is left out has its own `price`.
                3 prices: std::collections::BTreeMap<String, Price> = Default::default(), required std::collections::BTreeMap<ItemId, Money>;
            }

            LineSettings, written LineSpec as "LineSettings", expecting "keys such as admit_rate" {
                0 enabled: bool = true;
                /// How the lobby becomes the line: by a draw, or in order of arrival. Default:
                /// `draw`.
                10 order: LobbyOrder = LobbyOrder::Draw, written LobbyOrder;
                /// When a place sees the items. With `delay`, that is after `reveal_delay`. With
                /// `turn`, it is at its turn, or after `reveal_delay` once any item has run out.
                /// Default: `delay`.
                1 reveal: Reveal = Reveal::Delay, written Reveal;
                /// How long a new place waits before it sees the items or has a turn. Default:
                /// `5s`.
                2 reveal_delay: Span = Span::seconds(5), written Duration;
                /// How fast turns are given. With `auto`, the pace follows the time that checkouts
                /// take. Default: `20/s`.
                3 admit_rate: AdmitRate = AdmitRate::Fixed(Rate::per_second(20)), written Pace;
                /// The most places with a turn and open holds, together, at one time. Default:
                /// `200`.
                4 max_active: u32 = 200, written Count<1, 1_000_000_000>;
                /// For each free unit, the most places that have a turn with no units reserved for
                /// them. Default: `1`.
                5 choosers_per_unit: u32 = 1, written Count<1, MAX_CHOOSERS_PER_UNIT>;
                /// How long a turn lasts. It cannot be `0s`. Default: `2m`.
                6 choose_time: Span = Span::minutes(2), written AboveZero;
                /// When a place has been silent for this long, the line passes it. It keeps its
                /// rank. It cannot be `0s`. Default: `3m`.
                7 away_after: Span = Span::minutes(3), written AboveZero;
                /// When a place has been silent for this long, it expires. It cannot be `0s`.
                /// Default: `1h`.
                8 place_ttl: Span = Span::hours(1), written AboveZero;
                /// What becomes of a place whose first hold runs out before payment starts. With
                /// `front` it keeps its rank, with `back` it goes behind everyone, and with `leave`
                /// it expires. Default: `front`.
                9 on_lapse: OnLapse = OnLapse::Front, written OnLapse;
                /// Whether a request through the gate extends the turn to `choose_time` from now.
                /// That happens at most once in each twentieth of `choose_time`, and never for a
                /// bypassed request. Only in a plain waiting room. Default: `false`.
                11 renew: bool = false, written bool;
                /// Vez fetches a page of your shop, and slows the turns while that page is slow or
                /// failing. Default: none.
                12 health: Option<Health> = None, written HealthSpec, exported false;
            }

            Health, written HealthSpec as "HealthSettings", expecting "keys such as url" {
                /// A page that answers 2xx while the shop is well. A redirect is a failure.
                0 url: String = String::new(), required WebUrl;
                /// The time between two fetches. At least `100ms`. Default: `2s`.
                1 every: Span = Span::seconds(2), written Within<{ FASTEST_PROBE.0 }, { u64::MAX }>;
                /// An answer that takes longer is a failure. It cannot be `0s`. Default: `1s`.
                2 slow_after: Span = Span::seconds(1), written AboveZero;
            }

            CheckoutSettings, written CheckoutSpec as "CheckoutSettings", expecting "keys such as hold_time" {
                /// How long a hold lasts until payment starts. It cannot be `0s`. When buyers pay
                /// in Vez, the default is `10m`, so that they have time for the form. Default:
                /// `90s`.
                0 hold_time: Span = Span::seconds(90), written AboveZero;
                /// How much longer a hold lasts once payment starts, if the charge gives no expiry.
                /// Default: `10m`.
                1 payment_time: Span = Span::minutes(10), written Duration;
                /// The longest that a hold may last after payment starts. Default: `35m`.
                2 max_payment_time: Span = Span::minutes(35), written Duration;
                /// Extra time for a payment's notification to arrive. The buyer does not see it.
                /// Default: `30s`.
                3 payment_grace: Span = Span::seconds(30), written Duration;
                /// How long a hold waits for you after its buyer presses "I have paid". Above `0s`,
                /// and at most `7d`. Default: `24h`.
                4 review_time: Span = Span::hours(24), written Within<1, { MAX_REVIEW_TIME.0 }>, since 4;
                /// What the order's form asks besides name and e-mail. Default: nothing.
                5 ask: AskedDetails = AskedDetails::default(), written Vec<DetailKind>, since 4;
                /// Your own questions in the order's form. Default: none.
                6 questions: Vec<Question> = Vec::<Question>::new(),
                    written #[schemars(length(max = MAX_QUESTIONS))] Vec<QuestionSpec>, since 4, exported false;
            }

            Question, written QuestionSpec as "Question", expecting "a question, such as { label: Name on the shirt }" {
                /// The question, as the buyer reads it.
                0 label: String = String::new(), required Text;
                /// The answers to choose from. Default: the buyer types one.
                1 options: Vec<String> = Vec::new(), written Vec<Text>;
                /// Whether the buyer may leave it blank. Default: `false`.
                2 optional: bool = false, written bool;
            }

            WaitlistSettings, written WaitlistSpec as "WaitlistSettings", expecting "keys such as offer_time" {
                0 enabled: bool = true;
                /// How long an offer lasts, from its delivery. It cannot be `0s`. The default is
                /// `5m` with reusable items, and up to `24h` in a raffle. Default: `15m`.
                1 offer_time: Span = Span::minutes(15), written AboveZero;
                /// How long an offer lasts while someone waits in the line, or within two hours of
                /// `closes_at`, if this is less than `offer_time`. It cannot be `0s`. In a raffle,
                /// its default is that of `offer_time`. Default: `5m`.
                2 short_offer_time: Span = Span::minutes(5), written AboveZero;
                /// How fast offers go out. Default: `10/s`.
                3 offer_rate: Rate = Rate::per_second(10), written FixedRate;
                /// How fast accepted offers become holds. Default: `10/s`.
                4 accept_rate: Rate = Rate::per_second(10), written FixedRate;
                /// How often an entry that needs more units than are free is passed over, before
                /// units are saved for it. With reusable items, the default is `0`. Default: `3`.
                5 max_skips: u32 = 3, written Count<0, 1_000_000>;
                /// An entry ends when it has this many misses. A miss is a decline, a missed offer
                /// or a lapsed hold. Default: `2`.
                6 max_misses: u32 = 2, written Count<1, MAX_MISSES>;
                /// Hours in which no offer goes out, such as `22:00-08:00`. An offer that is made
                /// then goes out when they end. `never` turns off those of `defaults`. Default:
                /// none.
                7 quiet_hours: Option<TimeRange> = None, written Hours;
                /// What becomes of free units at the close. With `door`, the shop can still make
                /// direct holds. Default: `stock`.
                8 leftovers: Leftovers = Leftovers::Stock, written Leftovers;
                /// Whether a visitor must confirm their entry by a link before they get offers. In
                /// a raffle, the default is `true`, which needs a channel that can send the link.
                /// Default: `false`.
                9 confirm: bool = false, written bool;
                /// A person with more no-shows than this ranks behind everyone else. Default: `2`.
                10 max_no_shows: u32 = 2, written Count<0, 1_000_000>;
                /// How long a no-show counts. Default: `180d`.
                11 no_show_memory: Span = Span::days(180), written Duration;
                /// Makes the sale a raffle: people enter until this time, and are then drawn. It
                /// needs `line: false`, and must be between `opens_at` and `closes_at`. Default: no
                /// draw.
                12 draw_at: Option<Moment> = None, written Time, since 4;
                /// How long a reusable unit is reserved before its party is called, so that the
                /// host can undo a mistake. At most `1h`. Default: `10s`.
                13 call_delay: Span = Span::seconds(10), written Within<0, { MAX_DELAY.0 }>, since 4;
                /// How long a party that is running late is passed over. Above `0s`, and at most
                /// `1h`. Default: `10m`.
                14 late_time: Span = Span::minutes(10), written Within<1, { MAX_DELAY.0 }>, since 4;
            }

            BotSettings, written BotSpec as "BotSettings", expecting "keys such as challenge" {
                0 enabled: bool = false;
                /// A join that comes sooner than this after its challenge is hasty, and is delayed.
                /// At most `1h`. Default: `2s`.
                1 human_time: Span = Span::seconds(2), written Within<0, { MAX_DELAY.0 }>;
                /// The longest delay of a hasty join. At most `1h`. Default: `60s`.
                2 max_delay: Span = Span::seconds(60), written Within<0, { MAX_DELAY.0 }>;
                /// What a join has to answer. `form` only records when the form was fetched.
                /// `turnstile` needs the top-level key `turnstile`. Default: `form`.
                3 challenge: Challenge = Challenge::Form, written Challenge;
                /// How many keys a browser tries, on average, to solve a proof of work. Default:
                /// `500`.
                4 work: u32 = 500, written Count<1, MAX_WORK>;
                /// A network with many recent joins pays more. Its delays grow until it has this
                /// many hasty joins, and its proofs of work get harder after this many. Default:
                /// `20`.
                5 per_network: u32 = 20, written Count<1, 1_000_000>;
            }
        }
    };
}
