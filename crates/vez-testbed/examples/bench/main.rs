//! The benchmarks. `bench/run` builds and runs them, and each prints a table.

mod baseline;
mod crowd;
mod exhaustion;
mod growth;
mod node;
mod operator;
mod overload;
mod pages;
mod payer;
mod quotas;
mod rates;
mod sending;
mod stalls;
mod stores;
mod waitlist;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 5;
const SECONDS: u32 = 5;

const PARTS: [(&str, fn()); 18] = [
    ("rates", rates::beside_nginx),
    ("https", rates::over_https),
    ("purchase", pages::whole_purchases),
    ("waiting", pages::behind_nginx),
    ("stalls", stalls::on_every_store),
    ("exhaustion", exhaustion::by_one_client),
    ("waitlist", waitlist::offers),
    ("quotas", quotas::costs),
    ("growth", growth::to_ten_million),
    ("overload", overload::threefold),
    ("soak", growth::soak),
    ("operator", operator::tools),
    ("stores", stores::one_node),
    ("nodes", stores::three_nodes),
    ("failover", stores::a_node_dies),
    ("idle", stores::idle_sales),
    ("send", sending::against_receivers),
    ("paced", sending::beside_libraries),
];

fn main() {
    let asked = Vec::from_iter(std::env::args().skip(1));
    if let [mode, url, address] = &asked[..]
        && mode == "baseline"
    {
        return baseline::serve(url, address);
    }
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = asked.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no part {unknown:?}; the parts are {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, measure) in PARTS {
        if asked.is_empty() || asked.iter().any(|asked| asked == name) {
            // On a thread of its own, since a part may pin itself to a core.
            std::thread::spawn(measure).join().unwrap();
            println!();
        }
    }
}

/// The least, the median and the most.
fn spread(figures: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    [0, figures.len() / 2, figures.len() - 1].map(|index| figures[index])
}

fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    spread(figures)[1]
}
