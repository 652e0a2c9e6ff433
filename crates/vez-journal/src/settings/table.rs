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
//! A row's comment becomes its description in the JSON Schema and the OpenAPI document. A test
//! checks that `docs/configuration.md` has every row.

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

            /// One drop or event.
            Settings, written SaleSpec as "SaleSettings", expecting "a sale's settings, such as title and items" {
                /// Default: the sale's id.
                0 title: String = String::new(), written Text;
                /// A sentence or two under the title.
                1 description: Option<String> = None, written Text, exported false;
                /// The product's picture: a file in `assets`, a path on this host, or a URL.
                2 image: Option<String> = None, written Image, exported false;
                /// How the pages look.
                3 brand: Brand = Brand::default(), written BrandSpec, exported false;
                /// Pages and the gate under this name mean the current or next sale that has it.
                16 alias: Option<String> = None, written SaleId, exported false;
                /// From then until `opens_at`, people may join the lobby. Default: no lobby.
                15 lobby_opens_at: Option<Moment> = None, written Time;
                /// In `time_zone`, or RFC 3339. Default: open now.
                4 opens_at: Option<Moment> = None, written Time;
                /// In `time_zone`, or RFC 3339. Default: never.
                5 closes_at: Option<Moment> = None, written Time;
                /// When guests may join, by weekday. Only with reusable items. Default: always.
                27 hours: Option<OpeningHours> = None, written OpeningHoursSpec, since 4;
                /// Where a buyer goes with `?vez_hold=ID&vez_pass=PASS`.
                6 checkout_url: Option<String> = None, written WebUrl, exported false;
                /// The most units for one buyer. Default: 1.
                7 per_person: u32 = 1, written Count<1, MAX_PER_PERSON>;
                /// The currency of the prices, such as BRL. Default: the sale has no prices.
                21 currency: Option<Currency> = None, written CurrencyCode, since 4;
                /// Added to the price of each unit. Default: none.
                22 fee: Option<Price> = None, written Money, since 4;
                /// Added once to each order. Default: none.
                23 shipping: Option<Price> = None, written Money, since 4;
                /// The payment methods that this sale takes, by name. Default: all that take its currency.
                24 payments: Option<Vec<String>> = None, written Vec<ChannelName>, since 4;
                /// What a visitor must give to join. Default: nothing.
                17 identity: IdentitySettings = IdentitySettings::default(), written Vec<IdentityKind>;
                /// Where the shop signs a visitor in, for `identity: [account]`. It gets `?vez_sale=ID`.
                18 account_url: Option<String> = None, written WebUrl, exported false;
                /// Whether joining takes an invite code, or being on a list. Default: false.
                19 invite_only: bool = false, written bool;
                /// What raises a bot's cost. Default: false.
                20 bots: BotSettings = BotSettings::default(), written Switch<BotSpec>;
                /// What is on sale. Without items, the sale is a plain waiting room.
                8 items: Vec<ItemSettings> = Vec::new(),
                    written #[schemars(length(max = MAX_ITEMS))] Vec<ItemSpec>;
                /// Capacity that several items share, with its price lots. Default: none.
                25 quotas: Vec<QuotaSettings> = Vec::<QuotaSettings>::new(), written #[schemars(length(max = MAX_QUOTAS))] Vec<QuotaSpec>, since 4;
                /// Whether each unit that is sold has a ticket to show at the door. Default: true if the sale has quotas.
                26 tickets: Option<bool> = None, written bool, since 4, exported false;
                /// The waiting line, or `false` for direct holds only.
                9 line: LineSettings = LineSettings::default(), written Switch<LineSpec>;
                /// How long a hold lasts.
                10 checkout: CheckoutSettings = CheckoutSettings::default(), written CheckoutSpec;
                /// The waitlist, or `false` for none.
                11 waitlist: WaitlistSettings = WaitlistSettings::default(), written Switch<WaitlistSpec>;
                /// The channels that this sale uses, by name. Default: every channel.
                12 notify: Option<Vec<String>> = None, written Vec<ChannelName>;
                /// For this sale's times, quiet hours and messages. Default: the file's.
                13 time_zone: String = "UTC".to_owned(), written Zone;
                /// How long after closing the sale and its people's details are kept. Default: 90d.
                14 retention: Span = Span::days(90), written Duration;
            }

            Brand, written BrandSpec as "BrandSettings", expecting "keys such as name and logo" {
                /// The shop's name.
                0 name: Option<String> = None, written Text;
                /// Where "back to the shop" leads.
                1 url: Option<String> = None, written WebUrl;
                /// A file in `assets`, a path on this host, or a URL.
                2 logo: Option<String> = None, written Image;
                /// The accent, such as "#cc420c".
                3 color: Option<[u8; 3]> = None,
                    written #[serde(default, deserialize_with = "Color::even_if_empty")] Color;
                /// The page's background, such as "#faf7f2".
                4 background: Option<[u8; 3]> = None,
                    written #[serde(default, deserialize_with = "Color::even_if_empty")] Color;
            }

            ItemSettings, written ItemSpec as "ItemSettings", expecting "an item, such as { id: 42, stock: 50 }" {
                /// The shop's SKU.
                0 id: String = String::new(), required ItemId;
                /// What visitors see. Default: the id.
                1 name: String = String::new(), written Text;
                /// All units ever put on sale, sold ones included. An item in a quota needs none.
                2 stock: Option<u32> = None, written Count<0, MAX_STOCK>;
                /// Units of that stock that were sold before Vez. Default: 0.
                3 sold: u32 = 0, written Count<0, MAX_STOCK>;
                /// Of one unit, such as 899.90. With a `currency`, every item needs one, here or in its lots.
                4 price: Option<Price> = None, written Money, since 4;
                /// Whether each unit comes back after use, as a table does. A host then runs the sale. Default: false.
                5 reusable: bool = false, written bool, since 4;
                /// How many people one reusable unit seats. Default: none, and a party asks for a number of units.
                6 seats: Option<u32> = None, written Count<1, MAX_PARTY>, since 4;
                /// How long a party keeps a reusable unit, until Vez has measured that. Default: 1h.
                7 use_time: Option<Span> = None, written Within<1_000, { MAX_USE_TIME.0 }>, since 4;
            }

            OpeningHours, written OpeningHoursSpec as "OpeningHours", expecting "hours by weekday, such as { fri: 18:00-23:00 }" {
                /// Monday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                0 mon: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Tuesday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                1 tue: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Wednesday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                2 wed: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Thursday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                3 thu: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Friday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                4 fri: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Saturday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                5 sat: Vec<TimeRange> = Vec::new(), written DayHours;
                /// Sunday's hours, such as 12:00-15:00, 18:00-00:30. Default: closed.
                6 sun: Vec<TimeRange> = Vec::new(), written DayHours;
            }

            QuotaSettings, written QuotaSpec as "QuotaSettings", expecting "a quota, such as { id: floor, size: 500, items: [full, half] }" {
                /// The quota's name in the dashboard and the API.
                0 id: String = String::new(), required ItemId;
                /// The most units of its items together, sold ones included.
                1 size: u32 = 0, required Count<0, MAX_STOCK>;
                /// The ids of the items that share it.
                2 items: Vec<String> = Vec::new(), required Vec<ItemId>;
                /// The prices, one lot after the other. Default: the items' own prices.
                3 lots: Vec<Lot> = Vec::new(), written #[schemars(length(max = MAX_LOTS))] Vec<LotSpec>;
            }

            Lot, written LotSpec as "Lot", expecting "a lot, such as { name: First lot, size: 100, prices: { full: 200 } }" {
                /// What visitors see.
                0 name: String = String::new(), required Text;
                /// The lot ends when this many of its units are held or sold. Default: no limit.
                1 size: Option<u32> = None, written Count<1, MAX_STOCK>;
                /// The lot ends at this time, in `time_zone` or RFC 3339. Default: never.
                2 until: Option<Moment> = None, written Time;
                /// Of one unit, by item id. An item that is left out has its own price.
                3 prices: std::collections::BTreeMap<String, Price> = Default::default(), required std::collections::BTreeMap<ItemId, Money>;
            }

            LineSettings, written LineSpec as "LineSettings", expecting "keys such as admit_rate" {
                0 enabled: bool = true;
                /// How the lobby becomes the line. Default: draw.
                10 order: LobbyOrder = LobbyOrder::Draw, written LobbyOrder;
                /// When a place sees the items: after `reveal_delay`, or at its turn. Default: delay.
                1 reveal: Reveal = Reveal::Delay, written Reveal;
                /// How long the items stay hidden after a join. Default: 5s.
                2 reveal_delay: Span = Span::seconds(5), written Duration;
                /// How fast turns are given, or `auto` to follow the checkout time. Default: 20/s.
                3 admit_rate: AdmitRate = AdmitRate::Fixed(Rate::per_second(20)), written Pace;
                /// The most choosers and open holds at once. Default: 200.
                4 max_active: u32 = 200, written Count<1, 1_000_000_000>;
                /// The most choosers without wants for each free unit. Default: 1.
                5 choosers_per_unit: u32 = 1, written Count<1, MAX_CHOOSERS_PER_UNIT>;
                /// How long a turn lasts. Default: 2m.
                6 choose_time: Span = Span::minutes(2), written AboveZero;
                /// After this much silence the line passes a place, which keeps its rank. Default: 3m.
                7 away_after: Span = Span::minutes(3), written AboveZero;
                /// After this much silence a place expires. Default: 1h.
                8 place_ttl: Span = Span::hours(1), written AboveZero;
                /// What becomes of a place whose first hold lapses unpaid. Default: front.
                9 on_lapse: OnLapse = OnLapse::Front, written OnLapse;
                /// In a plain waiting room, whether each request through the gate extends the turn. Default: false.
                11 renew: bool = false, written bool;
                /// Slows turns while a page of the shop's is slow or failing. Default: none.
                12 health: Option<Health> = None, written HealthSpec, exported false;
            }

            Health, written HealthSpec as "HealthSettings", expecting "keys such as url" {
                /// A page that answers 2xx while the shop is well.
                0 url: String = String::new(), required WebUrl;
                /// The time between probes. Default: 2s.
                1 every: Span = Span::seconds(2), written Within<{ FASTEST_PROBE.0 }, { u64::MAX }>;
                /// An answer that takes longer is a failure. Default: 1s.
                2 slow_after: Span = Span::seconds(1), written AboveZero;
            }

            CheckoutSettings, written CheckoutSpec as "CheckoutSettings", expecting "keys such as hold_time" {
                /// How long a hold lasts until payment starts. Default: 90s, or 10m in Vez's own checkout.
                0 hold_time: Span = Span::seconds(90), written AboveZero;
                /// How much starting payment extends it, if the charge gives no expiry. Default: 10m.
                1 payment_time: Span = Span::minutes(10), written Duration;
                /// The longest that a hold may last after payment starts. Default: 35m.
                2 max_payment_time: Span = Span::minutes(35), written Duration;
                /// Extra time for a payment's notification, unseen by the buyer. Default: 30s.
                3 payment_grace: Span = Span::seconds(30), written Duration;
                /// How long a hold waits for the operator after "I have paid". Default: 24h.
                4 review_time: Span = Span::hours(24), written Within<1, { MAX_REVIEW_TIME.0 }>, since 4;
                /// What the order's form asks besides name and e-mail. Default: nothing.
                5 ask: AskedDetails = AskedDetails::default(), written Vec<DetailKind>, since 4;
                /// The shop's own questions in that form. Default: none.
                6 questions: Vec<Question> = Vec::<Question>::new(),
                    written #[schemars(length(max = MAX_QUESTIONS))] Vec<QuestionSpec>, since 4, exported false;
            }

            Question, written QuestionSpec as "Question", expecting "a question, such as { label: Name on the shirt }" {
                /// The question, as the buyer reads it.
                0 label: String = String::new(), required Text;
                /// The answers to choose from. Default: the buyer types one.
                1 options: Vec<String> = Vec::new(), written Vec<Text>;
                /// Whether the buyer may leave it blank. Default: false.
                2 optional: bool = false, written bool;
            }

            WaitlistSettings, written WaitlistSpec as "WaitlistSettings", expecting "keys such as offer_time" {
                0 enabled: bool = true;
                /// How long an offer lasts, from its delivery. Default: 15m; 5m with reusable items; up to 24h in a raffle.
                1 offer_time: Span = Span::minutes(15), written AboveZero;
                /// The same, while someone waits in line or within two hours of `closes_at`. Default: 5m, and longer in a raffle.
                2 short_offer_time: Span = Span::minutes(5), written AboveZero;
                /// How fast offers go out. Default: 10/s.
                3 offer_rate: Rate = Rate::per_second(10), written FixedRate;
                /// How fast accepts become holds. Default: 10/s.
                4 accept_rate: Rate = Rate::per_second(10), written FixedRate;
                /// How often a party that does not fit is passed over before units are saved for it. Default: 3, and 0 with reusable items.
                5 max_skips: u32 = 3, written Count<0, 1_000_000>;
                /// The decline, missed offer or lapsed hold that ends an entry. Default: 2.
                6 max_misses: u32 = 2, written Count<1, MAX_MISSES>;
                /// Such as 22:00-08:00: offers made then start at the end. Default: none.
                7 quiet_hours: Option<TimeRange> = None, written Hours;
                /// After the close, whether the shop can still hold free units (`door`). Default: stock.
                8 leftovers: Leftovers = Leftovers::Stock, written Leftovers;
                /// Whether a visitor must confirm by a link before getting offers. Default: false, and true in a raffle.
                9 confirm: bool = false, written bool;
                /// With more no-shows than this, a person ranks behind everyone else. Default: 2.
                10 max_no_shows: u32 = 2, written Count<0, 1_000_000>;
                /// How long a no-show counts. Default: 180d.
                11 no_show_memory: Span = Span::days(180), written Duration;
                /// Makes the sale a raffle: people enter until this time, and are then drawn. Default: no draw.
                12 draw_at: Option<Moment> = None, written Time, since 4;
                /// How long a reusable unit is reserved before its party is called, so the host can undo. Default: 10s.
                13 call_delay: Span = Span::seconds(10), written Within<0, { MAX_DELAY.0 }>, since 4;
                /// How long a party that is running late is passed over. Default: 10m.
                14 late_time: Span = Span::minutes(10), written Within<1, { MAX_DELAY.0 }>, since 4;
            }

            BotSettings, written BotSpec as "BotSettings", expecting "keys such as challenge" {
                0 enabled: bool = false;
                /// A join that comes sooner than this after its challenge is delayed. Default: 2s.
                1 human_time: Span = Span::seconds(2), written Within<0, { MAX_DELAY.0 }>;
                /// The longest delay. Default: 60s.
                2 max_delay: Span = Span::seconds(60), written Within<0, { MAX_DELAY.0 }>;
                /// What a join has to answer. Default: form, which only dates the form.
                3 challenge: Challenge = Challenge::Form, written Challenge;
                /// How many keys a proof of work takes to find, on average. Default: 500.
                4 work: u32 = 500, written Count<1, MAX_WORK>;
                /// Past this many hasty joins or proofs of work in ten minutes, a network's cost more. Default: 20.
                5 per_network: u32 = 20, written Count<1, 1_000_000>;
            }
        }
    };
}
