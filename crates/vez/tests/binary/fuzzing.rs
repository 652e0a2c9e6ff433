//! No input makes a parser of ours panic. Tokens are fuzzed beside their code.

use std::time::SystemTime;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use vez_core::{Sale, Snapshot};
use vez_testbed::fuzz;

fn goldens(text: &str) -> Vec<Vec<u8>> {
    text.lines().map(|line| hex::decode(line).unwrap()).collect()
}

#[test]
fn rates_durations_and_contacts() {
    let samples = [
        "100/s",
        "5/10m",
        "1.5/s",
        "1h30m",
        "250ms",
        "365d",
        "ana+a@x.example",
        "+55 (21) 99888-0001",
        "529.982.247-25",
    ];
    fuzz(50_000, &samples, |bytes| {
        let text = &*String::from_utf8_lossy(bytes);
        vez_config::parse_rate(text).is_ok()
            | vez_config::parse_duration(text).is_ok()
            | vez_contact::email(text).is_ok()
            | vez_contact::cpf(text).is_ok()
            | vez_contact::phone(text, Some(vez_contact::Country::BRAZIL)).is_ok()
    });
}

#[test]
fn the_configuration() {
    let lines = vez_config::STARTER.lines().filter(|line| !line.trim_start().starts_with('#'));
    let dated = "sales: { a: { opens_at: 2027-01-01T10:00:00-03:00, waitlist: { quiet_hours: 22:00-08:00 }, line: { admit_rate: 5/s } } }";
    fuzz(2_000, &[&Vec::from_iter(lines).join("\n"), dated], |bytes| {
        vez_config::Config::parse(&String::from_utf8_lossy(bytes), "vez.yaml".as_ref()).is_ok()
    });
}

#[test]
fn rate_limit_headers() {
    let samples = [
        "retry-after:120",
        "retry-after:Fri, 31 Dec 2027 23:59:59 GMT\ndate:Fri, 31 Dec 2027 23:59:00 GMT",
        "ratelimit:\"a\";r=50;t=30, \"b\";r=0;t=1\nratelimit-policy:\"a\";q=100;w=60",
        "ratelimit:limit=100, remaining=5, reset=1.5\nratelimit-policy:100;w=60",
        "x-ratelimit-limit:100\nx-ratelimit-remaining:0\nx-ratelimit-reset:1830297599",
        "x-ratelimit-remaining:3\nx-ratelimit-reset:2027-12-31T23:59:59Z",
    ];
    let now = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1_830_297_540);
    let hints =
        |headers: &HeaderMap| format!("{:?}", vez_dispatch::Hints::from_headers(headers, now));
    let none = hints(&HeaderMap::new());
    fuzz(50_000, &samples, |bytes| {
        let header = |line: &[u8]| {
            let (name, value) = line.split_at(line.iter().position(|&byte| byte == b':')?);
            Some((HeaderName::from_bytes(name).ok()?, HeaderValue::from_bytes(&value[1..]).ok()?))
        };
        hints(&bytes.split(|&byte| byte == b'\n').filter_map(header).collect()) != none
    });
}

#[test]
fn imports() {
    let samples: [&[u8]; 4] = [
        "Lista\nNome;Telefone;Tamanho;Qtd;Data;Prioridade\nÍris;(21) 99888-0002;42;2;02/11/2026 10:30;5\n\"A;\nB\";+5521998880001;41|42;1;03/11/26;0\n".as_bytes(),
        b"position,email,cpf,wants,min_quantity,joined_at\r\n1,a@x.example,529.982.247-25,42,1,2026-11-02T10:30:00Z\r\n",
        b"code\tuses\temail\nABCD-EFGH\t2\t\n\t1\tb@x.example\n",
        include_bytes!("../../../vez-app/tests/files/list.xlsx"),
    ];
    let setting = vez_app::sheets::Context {
        columns: Default::default(),
        items: ["41", "42"].map(|id| (id.to_owned(), format!("Tamanho {id}"))).to_vec(),
        default_item: None,
        zone: jiff::tz::TimeZone::UTC,
        country: Some(vez_contact::Country::BRAZIL),
        day_first: true,
    };
    fuzz(3_000, &samples, |bytes| {
        vez_app::sheets::read(bytes, &setting).problems.is_empty()
            | vez_app::sheets::read_invites(bytes).is_ok()
    });
}

/// The auditor is given strangers' files, so it also has to survive events that make no sense.
#[test]
fn journals_and_their_exports() {
    let export = include_str!("../formats/3/journal.jsonl");
    let stored = |line: &str| {
        let line: serde_json::Value = line.parse().unwrap();
        Some((
            line["at"].as_i64()?,
            base64::Engine::decode(&base64::prelude::BASE64_STANDARD, line["bytes"].as_str()?)
                .unwrap(),
        ))
    };
    let batches = Vec::from_iter(export.lines().filter_map(stored));
    let mut samples = goldens(include_str!("../../../vez-core/tests/rules/events.golden"));
    samples.extend(batches.iter().map(|(_, bytes)| bytes.clone()));
    let audit = |export: &[u8]| {
        vez_audit::audit(export, Some(vez_audit::Subject::Place(1)), Default::default())
    };
    let mut rng = fastrand::Rng::with_seed(1);
    fuzz(3_000, &samples, |bytes| {
        let ((mut exporter, mut export), before) =
            (vez_audit::Exporter::begin("a", [0; 8], None), rng.usize(..batches.len()));
        for (index, (at, events)) in batches.iter().enumerate() {
            if index == before {
                let Ok(line) = exporter.batch(*at, bytes) else {
                    return vez_core::EventBatch::from_bytes(bytes).is_ok();
                };
                export.extend(line);
            }
            export.extend(exporter.batch(*at, events).unwrap());
        }
        audit(&export).is_ok() & vez_core::EventBatch::from_bytes(bytes).is_ok()
    });
    fuzz(1_000, &[export], |bytes| audit(bytes).is_ok_and(|report| report.findings.count == 0));
}

/// Records that decode but contradict each other stop at an assertion, and the engine then replays the journal.
#[test]
fn snapshots() {
    let samples = goldens(include_str!("../../../vez-core/tests/rules/snapshot.golden"));
    assert!(Sale::restore(&samples[0]).is_ok());
    fuzz(10_000, &samples, |bytes| Snapshot::from_bytes(bytes).is_ok());
}
