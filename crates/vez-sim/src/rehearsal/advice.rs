//! What a rehearsal's figures suggest changing.

use vez_core::{Bottleneck, Settings, Span};

use super::crowd::Crowd;
use super::measurements::Measurements;
use crate::page::text::{count, length, percent};

pub(crate) fn advise(
    settings: &Settings,
    crowd: &Crowd,
    measurements: &Measurements,
) -> Vec<String> {
    let (line, counts, sells) = (&settings.line, &measurements.counts, measurements.units > 0);
    let share = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
    let (for_nobody, unused) = (
        share(measurements.turns_for_nobody, counts.turns),
        share(measurements.unused_turns, counts.turns),
    );
    let too_slow = share(measurements.too_slow, measurements.too_slow + measurements.payments);
    let [half, _, all] = measurements.sold_by;
    let tail = half
        .zip(all)
        .filter(|(half, all)| all.0 > 3 * half.0)
        .map(|(half, all)| Span(all.0 - half.0));
    let is_impatient = measurements.wait(90) > Some(Span::minutes(1));
    let advice = [
        (
            measurements.shut_out > 0 && (measurements.unsold > 0 || !sells),
            format!(
                "The sale closed on {} who still waited. Move closes_at later, or let people in faster.",
                count(measurements.shut_out)
            ),
        ),
        (
            measurements.quiet_offers > 0 && tail.is_some(),
            format!(
                "The second half of the units took {}, since offers waited for the end of waitlist.quiet_hours. Open earlier, or shorten those hours.",
                length(tail.unwrap_or_default())
            ),
        ),
        (
            is_impatient && measurements.share_of(Bottleneck::Rate) > 0.5,
            format!(
                "The rate held the line back {} of the time. Raise line.admit_rate, if the shop can take more than {} people at once.",
                percent(measurements.share_of(Bottleneck::Rate)),
                measurements.peak_active
            ),
        ),
        (
            is_impatient && measurements.share_of(Bottleneck::MaxActive) > 0.5,
            format!(
                "All {} slots were taken {} of the time. Raise line.max_active, if the shop can take it.",
                line.max_active,
                percent(measurements.share_of(Bottleneck::MaxActive))
            ),
        ),
        (
            for_nobody > 0.1,
            format!(
                "{} of the turns went to people who had closed the page. Lower line.away_after, now {}; a phone that sleeps for longer loses only its moment, not its rank.",
                percent(for_nobody),
                length(line.away_after)
            ),
        ),
        (
            sells && unused > 0.2 && line.choose_time.0 > 4 * crowd.choosing.0,
            format!(
                "{} of the turns ran out unused, each keeping a unit or a slot idle for {}. Lower line.choose_time; choosing takes about {}.",
                percent(unused),
                length(line.choose_time),
                length(crowd.choosing)
            ),
        ),
        (
            too_slow > 0.05,
            format!(
                "{} of willing buyers lost their hold before they could start paying. Raise checkout.hold_time, now {}.",
                percent(too_slow),
                length(settings.checkout.hold_time)
            ),
        ),
        (
            measurements.refunds > 0,
            format!(
                "{} payments came after their units had gone, and need refunds. Raise checkout.payment_time.",
                measurements.refunds
            ),
        ),
        (
            tail.is_some()
                && measurements.drawn.is_none()
                && measurements.quiet_offers == 0
                && settings.checkout.payment_time.0 > 4 * crowd.paying.0,
            format!(
                "The second half of the units took {}, mostly waiting for holds and offers to run out. Lower checkout.payment_time, now {}, if your charges can expire as soon.",
                length(tail.unwrap_or_default()),
                length(settings.checkout.payment_time)
            ),
        ),
        (
            measurements.long_offers >= 10
                && share(counts.missed, counts.offers) > 0.3
                && settings.waitlist.offer_time.0 > 4 * crowd.answering.0,
            format!(
                "{} of the offers ran out unanswered. Lower waitlist.offer_time, now {}, to reach the next person sooner.",
                percent(share(counts.missed, counts.offers)),
                length(settings.waitlist.offer_time)
            ),
        ),
        (
            measurements.unsold > 0
                && !settings.waitlist.enabled
                && counts.joins > 2 * measurements.units,
            format!(
                "{} units were left over although more people wanted them. Turn the waitlist on.",
                measurements.unsold
            ),
        ),
    ];
    advice.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}
