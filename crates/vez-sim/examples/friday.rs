//! Measures the quotes on simulated Friday nights. `docs/reference/performance.md` has the results.

use vez_sim::evening::{Evenings, errors, play, restaurant};

const SEEDS: u64 = 50;

fn main() {
    println!(
        "parties  real stay  evening  median wait  walk-aways  quote's error  position x constant"
    );
    for (parties, real_stay) in [(100, 1.0), (100, 1.25), (100, 0.8), (70, 1.0), (140, 1.0)] {
        let mut by_evening = [Vec::new(), Vec::new()];
        for seed in 0..SEEDS {
            let played =
                play(restaurant(), Evenings { count: 2, parties, real_stay }, seed, |_, _| {});
            by_evening.iter_mut().zip(played).for_each(|(all, evening)| all.push(evening));
        }
        for (number, evenings) in (1..).zip(&by_evening) {
            let mut waits = Vec::from_iter(
                evenings
                    .iter()
                    .flat_map(|evening| &evening.summary.waits)
                    .map(|wait| wait.waited.0),
            );
            waits.sort_unstable();
            let wait = waits[waits.len() / 2] / 60_000;
            let gone =
                evenings.iter().map(|evening| u64::from(evening.summary.walk_aways)).sum::<u64>()
                    / SEEDS;
            let (quote, guess, each) = errors(evenings);
            let (quote, guess, each) = (100.0 * quote, 100.0 * guess, each.0 / 60_000);
            println!(
                "{parties:7}  {real_stay:9.2}  {number:7}  {wait:7} min  {gone:10}  {quote:12.1}%  {guess:5.1}% at {each} min"
            );
        }
    }
}
