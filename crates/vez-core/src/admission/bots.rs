//! The penalties for joining too fast: a delay, or a harder proof of work.

use vez_journal::{BotSettings, Span};

use crate::limits::MAX_WORK_FACTOR;

/// Whether a join came too fast. `challenge_age` is the age of its challenge, if it has one.
pub fn is_too_fast(bots: &BotSettings, challenge_age: Option<Span>) -> bool {
    bots.enabled && challenge_age.is_none_or(|time| time < bots.human_time)
}

/// A network's first instant join waits a quarter of `max_delay`. After `per_network` fast joins,
/// it waits all of it. A visitor who takes `human_time` never waits, even on a busy network.
pub(super) fn join_delay(
    bots: &BotSettings,
    challenge_age: Option<Span>,
    earlier_fast_joins: u32,
) -> Span {
    if !is_too_fast(bots, challenge_age) {
        return Span::ZERO;
    }
    let allowed = u64::from(bots.per_network.max(1));
    let share = allowed + 3 * u64::from(earlier_fast_joins).min(allowed);
    let full = bots.max_delay.0 * share / (4 * allowed);
    Span(match challenge_age {
        Some(time) => full * (bots.human_time.0 - time.0) / bots.human_time.0,
        None => full.max(bots.max_delay.0.div_ceil(2)),
    })
}

/// The work doubles at `per_network` challenges, and again at 4 and 16 times that number.
pub fn work_needed(bots: &BotSettings, challenges: u32) -> u32 {
    let doublings = (challenges / bots.per_network.max(1)).checked_ilog(4).map_or(0, |n| n + 1);
    bots.work * 2u32.pow(doublings).min(MAX_WORK_FACTOR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_grows_with_haste_and_with_its_networks_haste() {
        let bots = BotSettings { enabled: true, ..BotSettings::default() };
        let delay = |challenge_age: Option<u64>, before| {
            join_delay(&bots, challenge_age.map(Span), before).0
        };
        assert_eq!([0, 1_000, 2_000].map(|ms| delay(Some(ms), 0)), [15_000, 7_500, 0]);
        assert_eq!(
            [10, 20, u32::MAX].map(|before| delay(Some(0), before)),
            [37_500, 60_000, 60_000]
        );
        assert_eq!([0, 20].map(|before| delay(None, before)), [30_000, 60_000]);
        assert_eq!(delay(Some(2_000), u32::MAX), 0);
        assert_eq!(join_delay(&BotSettings::default(), None, 0), Span::ZERO);
    }

    #[test]
    fn a_busy_network_works_harder_but_only_so_much() {
        let bots = BotSettings::default();
        assert_eq!(
            [0, 19, 20, 79, 80, 320, u32::MAX].map(|n| work_needed(&bots, n)),
            [500, 500, 1_000, 1_000, 2_000, 4_000, 4_000]
        );
    }
}
