//! Prints the table of `docs/develop/identity.md`: `cargo run --release -p vez-sim --example bots`.

use vez_sim::contest::{Defences, Script, scripts_share};

const DROPS: u32 = 100;

fn main() {
    let none = Defences::default();
    let draw = Defences { draw: true, ..none };
    println!("| Defence | Crude | Adapted | Greedy |\n|---|---|---|---|");
    for (name, defences) in [
        ("None", none),
        ("Progressive delay", Defences { delay: true, ..none }),
        ("Proof of work", Defences { proof_of_work: true, ..none }),
        ("CPF", Defences { cpf: true, ..none }),
        ("Account", Defences { account: true, ..none }),
        ("Invites", Defences { invites: true, ..none }),
        ("Draw", draw),
        ("Draw and delay", Defences { delay: true, ..draw }),
        ("Draw and proof of work", Defences { proof_of_work: true, ..draw }),
        ("Draw and CPF", Defences { cpf: true, ..draw }),
        ("Draw and account", Defences { account: true, ..draw }),
        ("Draw and invites", Defences { invites: true, ..draw }),
    ] {
        let [crude, adapted, greedy] =
            [Script::Crude, Script::Adapted, Script::Greedy].map(|script| {
                let shares = (0..DROPS).map(|seed| scripts_share(seed.into(), defences, script));
                100.0 * shares.sum::<f64>() / f64::from(DROPS)
            });
        println!("| {name} | {crude:.0}% | {adapted:.0}% | {greedy:.0}% |");
    }
}
