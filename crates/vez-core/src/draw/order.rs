//! The order that a draw gives. `docs/draw.md` publishes this algorithm, so it never changes.

use std::collections::{BTreeMap, BTreeSet};

use ring::digest::{SHA256, digest};
use vez_journal::{Draw, EntryNumber, Number, Seed};

use crate::line::Line;
use crate::waitlist::Waitlist;

/// The lobby's places in the order of service. Without a draw, that is their order of arrival.
///
/// Each number gets a hash, and the lowest hash is served first. The hash includes the lobby's last
/// number, so even with the seed nobody knows the best numbers until the lobby closes.
pub(crate) fn lobby_order(line: &Line, draw: Option<Draw>) -> Vec<Number> {
    let mut order: Vec<Number> = line.index().lobby.iter().map(Number).collect();
    if let Some(draw) = draw {
        shuffle(&mut order, draw, |number| drawn_as(line, number).0);
    }
    order
}

/// A raffle's entries in the order of service, with the same hash as a lobby's places.
///
/// Entries of one person use the number of the first, so more entries give no more chances. Repeats
/// of a contact are not drawn, and come last. So do entries that are not confirmed: otherwise their
/// owner could confirm whichever drew best.
pub(crate) fn raffle_order(waitlist: &Waitlist, draw: Draw) -> Vec<EntryNumber> {
    let live =
        waitlist.records().iter().filter(|(_, entry)| entry.is_live()).map(|(number, _)| number);
    let mut seen = BTreeSet::new();
    let (left_out, mut order): (Vec<_>, Vec<_>) = live.partition(|&number| {
        let claims = waitlist[number].party.claims.as_ref().map(|claims| claims.by_mailbox());
        let contacts = claims.map(|claims| (claims.email, claims.phone));
        let contacts = contacts.filter(|&contacts| contacts != (None, None));
        waitlist[number].is_unconfirmed() || contacts.is_some_and(|contacts| !seen.insert(contacts))
    });
    let person = |number: EntryNumber| {
        let claims = waitlist[number].party.claims.as_ref()?.by_mailbox();
        claims.cpf.or(claims.proved_contact()).or(claims.email).or(claims.phone)
    };
    let firsts = BTreeMap::from_iter(
        order.iter().rev().filter_map(|&number| Some((person(number)?, number))),
    );
    shuffle(&mut order, draw, |number| person(number).map_or(number, |person| firsts[&person]).0);
    order.extend(left_out);
    order
}

fn shuffle<T: Copy>(order: &mut [T], draw: Draw, drawn_as: impl Fn(T) -> u32) {
    let start = format!("{}:{}:", draw.seed.text(), draw.last);
    order.sort_by_cached_key(|&number| {
        let hash = sha256(&format!("{start}{}", drawn_as(number)));
        // Half of the hash is enough to give an order, and sorts much faster.
        u128::from_be_bytes(*hash.first_chunk().expect("it has 32 bytes"))
    });
}

/// The hash that is published before the draw.
pub(super) fn published_hash(seed: Seed) -> String {
    hex::encode(sha256(&seed.text()))
}

/// The number whose hash orders a place. All places with one e-mail address use the same number:
/// that of the verified place, or else of the first. Otherwise the address's owner could join many
/// times, and verify whichever place drew best.
fn drawn_as(line: &Line, number: Number) -> Number {
    let index = line.index();
    let first = |email| index.verified_as(email).or_else(|| index.claiming(email).next());
    line[number].unverified_email().and_then(first).unwrap_or(number)
}

pub(super) fn sha256(text: &str) -> [u8; 32] {
    digest(&SHA256, text.as_bytes()).as_ref().try_into().expect("SHA-256 gives 32 bytes")
}
