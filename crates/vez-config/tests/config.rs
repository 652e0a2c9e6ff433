use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use vez_config::{Config, STARTER, SaleSpec, parse_duration, parse_rate};
use vez_core::{Moment, Rate, Settings, Span};

fn parse(text: &str) -> Result<Config, String> {
    Config::parse(text, Path::new("vez.yaml")).map_err(|error| error.to_string())
}

/// A file whose one sale, "a", has these lines from line 3, column 5.
fn sale(lines: &str) -> Result<Settings, String> {
    let text = format!("sales:\n  a:\n    {}\n", lines.replace('\n', "\n    "));
    parse(&text).map(|config| config.sales["a"].clone())
}

#[test]
fn the_starter_shows_the_true_defaults() {
    let (starter, mut defaults) = (&parse(STARTER).unwrap().sales["tenis"], Settings::default());
    defaults.checkout.hold_time = vez_core::Span::minutes(10);
    assert_eq!(
        (
            &starter.line,
            &starter.checkout,
            &starter.waitlist,
            starter.retention,
            starter.per_person
        ),
        (&defaults.line, &defaults.checkout, &defaults.waitlist, defaults.retention, 1)
    );
}

#[test]
fn the_starter_names_every_key_and_works_with_all_of_them_on() {
    let schema: Value = serde_json::from_str(&vez_config::schema()).unwrap();
    // The starter has two channels as examples, and leaves the other kinds to the manual.
    let definitions = schema["definitions"].as_object().unwrap().iter();
    let objects = definitions
        .filter(|(name, _)| !name.starts_with("Channel"))
        .map(|(_, object)| object)
        .chain([&schema]);
    let keys: Vec<_> = objects
        .filter_map(|object| object["properties"].as_object())
        .flat_map(|keys| keys.keys())
        .collect();
    assert!(keys.len() > 40);
    let mut text = STARTER.to_owned();
    for key in keys {
        assert!(STARTER.contains(&format!("{key}:")), "the starter lacks {key}");
        text = text.replace(&format!("# {key}: "), &format!("{key}: "));
    }
    let folder = tempfile::tempdir().unwrap();
    for file in ["assets/logo.svg", "assets/aurora.jpg", "assets/vez.db", "templates/footer.html"] {
        fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
        fs::write(folder.path().join(file), "").unwrap();
    }
    let config = Config::parse(&text, &folder.path().join("vez.yaml")).unwrap();
    assert_eq!(Vec::from_iter(config.assets.keys()), ["aurora.jpg", "logo.svg"]);
    assert_eq!(config.sales["tenis"].opens_at, Some(Moment(1_803_906_000_000)));
    let warnings = config.warnings(Moment(0));
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| &warning.field)),
        ["sales.tenis.waitlist", "sales.tenis.identity"]
    );
}

#[test]
fn a_mistake_is_named_with_its_line_column_and_cause() {
    let cases = [
        ("titel: x", "3:5: sales.a.titel: unknown key `titel`; did you mean `title`?"),
        (
            "line:\n  admit_rat: 1/s",
            "4:7: sales.a.line.admit_rat: unknown key `admit_rat`; did you mean `admit_rate`?",
        ),
        (
            "line: { on_lapse: frnt }",
            "3:23: sales.a.line.on_lapse: unknown value `frnt`; did you mean `front`?",
        ),
        ("line: { admit_rate: fast }", "3:25: sales.a.line.admit_rate: \"fast\" is not a rate"),
        ("line: { admit_rate: 0/s }", "3:25: sales.a.line.admit_rate: must be more than zero"),
        ("line: { choose_time: 0s }", "3:26: sales.a.line.choose_time: must be longer than 0s"),
        ("line: { max_active: 0 }", "3:25: sales.a.line.max_active: must be from 1 to"),
        ("line: false", "3:11: sales.a.line: a sale with no items"),
        (
            "checkout: { hold_time: 90 }",
            "3:28: sales.a.checkout.hold_time: \"90\" is not a duration",
        ),
        (
            "items: [{ id: a, stock: -1 }]",
            "3:29: sales.a.items[0].stock: must be from 0 to 1000000000, not -1",
        ),
        (
            "items: [{ id: a, stock: 1.000 }]",
            "sales.a.items[0].stock: invalid type: a number with a point",
        ),
        ("items: [{ id: a }]", "sales.a.items[0].stock: is required"),
        (
            "items: [{ id: a, stock: 1, sold: 2 }]",
            "3:38: sales.a.items[0].sold: is more than the stock of 1",
        ),
        (
            "items:\n- { id: 1, stock: 1 }\n- { id: '1', stock: 1 }",
            "5:13: sales.a.items[1].id: \"1\" is already",
        ),
        (
            "opens_at: 01/03/2027 10:00",
            "3:15: sales.a.opens_at: \"01/03/2027 10:00\" is not a date and time",
        ),
        ("opens_at: 2027-03-01", "3:15: sales.a.opens_at: \"2027-03-01\" is not a date and time"),
        (
            "opens_at: 2018-11-04 00:30",
            "3:15: sales.a.opens_at: 2018-11-04T00:30:00 is skipped or repeated",
        ),
        (
            "opens_at: 2027-03-02 10:00\ncloses_at: 2027-03-01 10:00",
            "4:16: sales.a.closes_at: must be later than opens_at",
        ),
        ("checkout_url: javascript:alert(1)", "3:19: sales.a.checkout_url: must be a whole URL"),
        (
            "brand:\n  color: #cc420c",
            "sales.a.brand.color: must be a colour such as \"#cc420c\", in quotes",
        ),
        ("image: missing.png", "3:12: sales.a.image: there is no file \"missing.png\""),
        ("waitlist: { offer_tim: 1m }", "did you mean `offer_time`?"),
        ("waitlist: { offer_time: 0s }", "sales.a.waitlist.offer_time: must be longer than 0s"),
        (
            "waitlist: { quiet_hours: 22h-8h }",
            "sales.a.waitlist.quiet_hours: \"22h-8h\" is not two different times",
        ),
        ("notify: [mail]", "sales.a.notify[0]: unknown channel `mail`"),
        ("title: a\ntitle: b", "4:5: sales.a: duplicate"),
    ];
    let wrong: Vec<_> = cases
        .map(|(lines, message)| (sale(lines).unwrap_err(), message))
        .into_iter()
        .filter(|(error, message)| !error.contains(message))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn mistakes_outside_sales_are_named_too() {
    for (text, message) in [
        (
            "time_zone: America/Sao Paulo",
            "vez.yaml:1:12: time_zone: \"America/Sao Paulo\" is not an IANA time zone; the nearest name is America/Sao_Paulo",
        ),
        ("locale: pt-br", "did you mean `pt-BR`?"),
        (
            "allowed_origins: [https://loja.example/a]",
            "1:19: allowed_origins[0]: must be an origin alone",
        ),
        (
            "public_url: https://a.example\ncookie_domain: b.example",
            "2:16: cookie_domain: browsers accept it only",
        ),
        ("defaults:\n  checkout: { hold_time: 0s }", "2:26: defaults.checkout.hold_time"),
        ("sales:\n  tênis: {}", "a sale's id is 1 to 64 letters"),
        ("assets: nowhere", "1:9: assets: cannot read nowhere"),
        ("locale:\u{a0}en", "vez.yaml:1:8: this is a no-break space"),
        ("sales:\n  a:\n    title:\u{a0}x\n", "vez.yaml:3:11: this is a no-break space"),
        ("defaults: { title: \"a\\0\" }", "defaults.title: must not have control characters"),
        ("sales:\n\ta: {}", "vez.yaml:2:"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_unquoted_id_is_its_text() {
    let items = sale("items: [{ id: 42, stock: 1 }, { id: 042, stock: 1 }, { id: 42.50, stock: 1 }, { id: no, stock: 1 }]").unwrap().items;
    assert_eq!(Vec::from_iter(items.iter().map(|item| &item.id)), ["42", "042", "42.50", "no"]);
    let from_json = Config::default()
        .sale_from_json("a", json!({ "items": [{ "id": 42, "stock": 1 }] }))
        .unwrap();
    assert_eq!(from_json.items[0], items[0]);
}

#[test]
fn a_sale_overrides_the_defaults_key_by_key() {
    let config = parse("defaults: { per_person: 2, line: { max_active: 5, choose_time: 1m } }\nsales: { a: { line: { max_active: 7 } } }").unwrap();
    let from_api =
        config.sale_from_json("a", json!({ "line": { "max_active": 7 }, "title": null })).unwrap();
    assert_eq!(
        (from_api.per_person, from_api.line.max_active, from_api.line.choose_time),
        (2, 7, Span::minutes(1))
    );
    assert_eq!(from_api, config.sales["a"]);
}

#[test]
fn settings_read_back_as_they_were_written() {
    let lines = "opens_at: 2027-03-01T10:00:00.250-03:00\nbrand: { color: '#abc', url: 'https://loja.example' }\nline: { admit_rate: 0.5/s, reveal_delay: 0s, choose_time: 1m30s }";
    let settings = sale(lines).unwrap();
    let json = serde_json::to_value(SaleSpec::from(&settings)).unwrap();
    assert_eq!(
        (&json["line"]["choose_time"], &json["line"]["admit_rate"]),
        (&json!("90s"), &json!("5/10s"))
    );
    assert_eq!(Config::default().sale_from_json("a", json).unwrap(), settings);
}

#[test]
fn files_saved_on_windows_are_read_and_other_encodings_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: Vec<u8>| {
        fs::write(folder.path().join("vez.yaml"), bytes).unwrap();
        Config::load(&folder.path().join("vez.yaml"))
            .map(|config| config.sales)
            .map_err(|error| error.to_string())
    };
    let windows = format!("\u{feff}{}", STARTER.replace('\n', "\r\n"));
    assert_eq!(load(windows.clone().into()), load(STARTER.into()));
    assert_eq!(
        load(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        load(STARTER.into())
    );
    assert!(
        load(b"sales:\n  a: { title: T\xeanis }".into())
            .unwrap_err()
            .ends_with(":2:16: this is not UTF-8 text; save the file as UTF-8")
    );
    assert_eq!(load(b"# nothing yet\n".into()), Ok([].into()));
}

#[test]
fn durations_and_rates_are_exact_or_refused() {
    for (text, ms) in [
        ("0s", 0),
        ("250ms", 250),
        ("1.5s", 1_500),
        ("1m30s", 90_000),
        ("10 min", 600_000),
        ("2d", 172_800_000),
    ] {
        assert_eq!(parse_duration(text), Ok(Span(ms)));
    }
    for text in [
        "",
        "s",
        "5",
        "-5s",
        "1,5s",
        "1.000s",
        "0.5ms",
        "1m30",
        "366d",
        "99999999999999999999999s",
        "5M",
        "１s",
    ] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
    assert_eq!(parse_rate("67/m"), Ok(Rate { count: 67, per: Span::minutes(1) }));
    for text in ["20", "/s", "20/", "20/0s", "1.000/s", "+1/s", "9999999999/s", "1/2d"] {
        assert!(parse_rate(text).is_err(), "{text}");
    }
}

#[test]
fn risky_values_get_a_warning() {
    let config = parse(
        "sales: { a: { items: [{ id: a, stock: 1 }], checkout: { max_payment_time: 15m } } }",
    )
    .unwrap();
    let fields: Vec<_> =
        config.warnings(Moment(0)).into_iter().map(|warning| warning.field).collect();
    assert_eq!(
        fields,
        ["sales.a.checkout_url", "sales.a.checkout.max_payment_time", "sales.a.waitlist"]
    );
}

#[test]
fn a_channel_has_one_kind_and_its_mistakes_show_no_secret() {
    let mail = "email: { url: 'smtp://u:hunter2@h', from: a@b.example }";
    for (channel, expected) in [
        ("{ rate: 1/s }".to_owned(), "channels.c: needs exactly one of"),
        (format!("{{ {mail}, webhook: {{ url: u, secret: hunter2 }} }}"), "needs exactly one of"),
        (format!("{{ {mail}, only: [offer.mad] }}"), "did you mean `offer.made`?"),
        (
            format!("{{ {mail}, only: [hold.sold] }}"),
            "channels.c.only: hold.sold goes only to webhooks",
        ),
        (
            "{ webhook: { url: u, secret: 'hunter2${VEZ_UNSET}' } }".to_owned(),
            "channels.c.webhook.secret: the environment variable VEZ_UNSET is not set",
        ),
        (
            "{ fcm: { service_account: nowhere.json } }".to_owned(),
            "fcm.service_account: cannot read",
        ),
    ] {
        let error = parse(&format!("channels:\n  c: {channel}")).unwrap_err();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
    assert!(
        !format!("{:?}", parse(&format!("channels:\n  c: {{ {mail} }}")).unwrap())
            .contains("hunter2")
    );
}

#[test]
fn a_sale_reads_its_times_in_its_own_zone_and_can_undo_quiet_hours() {
    let text = "defaults: { waitlist: { quiet_hours: 22:00-08:30 } }\nsales:\n  a: { opens_at: 2027-03-01 10:00 }\n  b: { opens_at: 2027-03-01 09:00, time_zone: America/Manaus, waitlist: { quiet_hours: never } }";
    let sales = parse(text).unwrap().sales;
    assert_eq!(sales["a"].opens_at, sales["b"].opens_at);
    let quiet = vez_core::TimeRange { from: 22 * 60, to: 8 * 60 + 30 };
    assert_eq!(
        [sales["a"].waitlist.quiet_hours, sales["b"].waitlist.quiet_hours],
        [Some(quiet), None]
    );
}

#[test]
fn a_sale_that_nobody_could_join_or_leave_is_refused() {
    for (lines, cause) in [
        ("lobby_opens_at: 2027-03-01 09:30", "lobby_opens_at: needs an opens_at"),
        ("identity: [emial]", "did you mean `email`"),
        ("identity: [email]", "identity: email needs an e-mail channel"),
        ("bots: { challenge: turnstile }", "bots.challenge: needs `turnstile`"),
        ("bots: { max_delay: 2h }", "bots.max_delay: must be at most 1h"),
        ("alias: a", "alias: is already the id of a sale"),
        ("line: { renew: true }\nitems: [{ id: 1, stock: 1 }]", "line.renew: is only for a plain"),
        ("line: { health: { every: 1s } }", "line.health.url: is required"),
    ] {
        let error = sale(lines).unwrap_err();
        assert!(error.starts_with("vez.yaml:3:") && error.contains(cause), "{error}");
    }
    for (text, cause) in [
        ("trusted_proxies: [localhost]", "must be an address or a block"),
        ("gate: { bypass_paths: [/a/*/b] }", "* only at its end"),
        ("gate: { staff_key: short }", "at least 16 characters"),
    ] {
        assert!(parse(text).unwrap_err().contains(cause), "{text}");
    }
}

/// Each setting's path, such as `line.max_active`, with its description.
fn settings_in(schema: &serde_json::Value, group: &str, prefix: &str) -> Vec<(String, String)> {
    let fields = schema["definitions"][group]["properties"].as_object().into_iter().flatten();
    let setting = |(name, field): (&String, &serde_json::Value)| {
        let text = field.to_string();
        let inner = text.split("#/definitions/").nth(1).and_then(|rest| rest.split('"').next());
        let path = format!("{prefix}{name}");
        let prefix = format!("{path}{}.", if field["items"].is_null() { "" } else { "[]" });
        let mut found = settings_in(schema, inner.unwrap_or_default(), &prefix);
        found.extend(
            found.is_empty().then(|| (path, field["description"].as_str().unwrap().to_owned())),
        );
        found
    };
    fields.flat_map(setting).collect()
}

/// `docs/reference/settings.md` is made from these descriptions.
#[test]
fn every_setting_has_a_description() {
    let schema: Value = vez_config::schema().parse().unwrap();
    let definitions = &schema["definitions"];
    for group in definitions.as_object().unwrap().values().chain([&schema]) {
        for (key, field) in group["properties"].as_object().into_iter().flatten() {
            let kind = field["anyOf"][0]["$ref"].as_str().and_then(|path| path.rsplit('/').next());
            let described = [field, &definitions[kind.unwrap_or_default()]];
            assert!(described.iter().any(|schema| schema["description"].is_string()), "{key}");
        }
    }
}

#[test]
fn the_schema_gives_each_setting_its_true_default() {
    let schema = vez_config::schema().parse().unwrap();
    let mut defaults = Config::default().defaults().clone();
    defaults.bots.enabled = true;
    let defaults = json!(SaleSpec::from(&defaults));
    let read = |text: &str| parse_duration(text).map_or(text.to_owned(), |span| span.0.to_string());
    let mut checked = 0;
    for (path, description) in settings_in(&schema, "SaleSettings", "") {
        let stated = description.split_once("Default: `").and_then(|(_, end)| end.split_once('`'));
        let default = defaults.pointer(&format!("/{}", path.replace('.', "/")));
        if let Some(((stated, _), default)) = stated.zip(default) {
            assert_eq!(read(stated), read(default.to_string().trim_matches('"')), "{path}");
            checked += 1;
        }
    }
    assert!(checked > 30, "only {checked} defaults are stated");
}
