//! The order that a draw gives. `docs/internals/audit.md` publishes this algorithm, so it never changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use ring::digest::{Context, SHA256, digest};
use vez_journal::{Draw, EntryNumber, Number, Seed};

use crate::line::Line;
use crate::waitlist::Waitlist;

/// For each of the lobby's places, how many of them are served before it. Without a draw, they are
/// served in their order of arrival.
///
/// Each number gets a hash, and the lowest hash is served first. The hash includes the lobby's last
/// number, so even with the seed nobody knows the best numbers until the lobby closes.
pub(crate) fn lobby_order(line: &Line, draw: Option<Draw>) -> Vec<u32> {
    let lobby = &line.index().lobby;
    let mut ahead = Vec::from_iter((0..).take(lobby.len() as usize));
    if let Some(draw) = draw {
        let numbers = lobby.iter().map(|number| drawn_as(line, Number(number)).0);
        shuffled(draw, numbers).zip(0..).for_each(|(index, before)| ahead[index] = before);
    }
    ahead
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
    let (left_out, order): (Vec<_>, Vec<_>) = live.partition(|&number| {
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
    let numbers =
        order.iter().map(|&number| person(number).map_or(number, |person| firsts[&person]).0);
    shuffled(draw, numbers).map(|index| order[index]).chain(left_out).collect()
}

/// The indexes of `numbers`, in the order of their hashes. Equal numbers keep their order.
fn shuffled(draw: Draw, numbers: impl Iterator<Item = u32>) -> impl Iterator<Item = usize> {
    let (mut start, mut text) = (Context::new(&SHA256), String::new());
    start.update(format!("{}:{}:", draw.seed.text(), draw.last).as_bytes());
    // 96 bits of the hash are enough to give an order, and leave room for the index.
    let mut keys = Vec::from_iter(numbers.zip(0_u32..).map(|(number, index)| {
        let mut hash = start.clone();
        text.clear();
        write!(text, "{number}").expect("writing to a string cannot fail");
        hash.update(text.as_bytes());
        let first = *hash.finish().as_ref().first_chunk().expect("it has 32 bytes");
        u128::from_be_bytes(first) >> 32 << 32 | u128::from(index)
    }));
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize)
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
    if !index.has_identified_places() {
        return number;
    }
    let first = |email| index.verified_as(email).or_else(|| index.claiming(email).next());
    line[number].unverified_email().and_then(first).unwrap_or(number)
}

pub(super) fn sha256(text: &str) -> [u8; 32] {
    digest(&SHA256, text.as_bytes()).as_ref().try_into().expect("SHA-256 gives 32 bytes")
}
