//! Tokens and ids. Each carries its own proof (an HMAC), so none is stored or looked up.
//!
//! The proof covers the sale's incarnation: a sale made again under the same id refuses old ones.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::hmac;
use subtle::ConstantTimeEq;
use vez_core::{
    Contact, EntryNumber, EntryView, HoldNumber, Holder, IdempotencyKey, InviteId, ItemIndex,
    Moment, NoticeNumber, Number, OfferNumber, Ticket,
};
use vez_engine::{Incarnation, SaleHandle};

use crate::KeyDigest;

/// 128 bits, which is too many to guess.
const PROOF_BYTES: usize = 16;

/// The content of a place's token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaceToken {
    pub holder: Holder,
    /// Carried here so that millions of places need no memory for it.
    pub return_to: Option<String>,
}

/// The content of a session's token.
#[derive(Clone, Copy)]
pub(crate) struct SessionToken {
    /// 0 for a session that was made with the admin key.
    pub user: u32,
    pub until: Moment,
    pub random: [u8; 16],
}

/// The content of an entry's token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryLink {
    pub sale: Incarnation,
    pub entry: EntryNumber,
    /// How often the entry's contacts had changed when the token was made.
    pub version: u8,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Plain,
    /// It can confirm the entry, so it is sent in a message and never given to the form's sender.
    /// If it went to one contact only, using it proves that contact.
    Confirms(Option<Contact>),
}

/// The last letter of each kind of entry token. It is also the purpose of the token's proof.
const LINK_LETTERS: [(u8, LinkKind); 4] = [
    (b'w', LinkKind::Plain),
    (b'c', LinkKind::Confirms(None)),
    (b'E', LinkKind::Confirms(Some(Contact::Email))),
    (b'T', LinkKind::Confirms(Some(Contact::Phone))),
];

impl EntryLink {
    pub fn to(sale: &SaleHandle, entry: &EntryView) -> Self {
        Self {
            sale: sale.incarnation(),
            entry: entry.number,
            version: entry.link_version,
            kind: LinkKind::Plain,
        }
    }
}

#[derive(Debug)]
pub struct Tokens(hmac::Key);

impl Tokens {
    pub fn new(secret: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, secret))
    }

    pub fn place_token(&self, sale: Incarnation, place_token: &PlaceToken) -> String {
        let return_to = place_token.return_to.as_deref().unwrap_or_default().as_bytes();
        self.stamp(b'p', &sale.0, &[&bytes_of(place_token.holder)[..], return_to].concat())
    }

    pub fn read_place_token(&self, sale: Incarnation, token: &str) -> Option<PlaceToken> {
        let bytes = self.unstamp(b'p', &sale.0, token)?;
        let (holder, return_to) = bytes.split_first_chunk()?;
        let return_to = Some(str::from_utf8(return_to).ok()?).filter(|url| !url.is_empty());
        Some(PlaceToken { holder: holder_in(*holder), return_to: return_to.map(str::to_owned) })
    }

    /// A token that moves the place to the device that uses it. It works once, before `until`.
    pub fn move_token(&self, sale: Incarnation, holder: Holder, until: Moment) -> String {
        self.stamp(b'm', &sale.0, &[&bytes_of(holder)[..], &until.0.to_be_bytes()].concat())
    }

    pub fn read_move_token(&self, sale: Incarnation, token: &str, now: Moment) -> Option<Holder> {
        let bytes = self.unstamp(b'm', &sale.0, token)?;
        let (holder, until) = bytes.split_first_chunk()?;
        (now < moment_in(until)?).then(|| holder_in(*holder))
    }

    /// This token is sent only to the place's e-mail address, and is valid for that `version` of it.
    pub fn verify_token(&self, sale: Incarnation, place: Number, version: u8) -> String {
        self.stamp(b'v', &sale.0, &with_version(&place.0.to_be_bytes(), version))
    }

    pub fn read_verify_token(&self, sale: Incarnation, token: &str) -> Option<(Number, u8)> {
        let bytes = self.unstamp(b'v', &sale.0, token)?;
        let (place, version) = bytes.split_first_chunk()?;
        Some((Number(u32::from_be_bytes(*place)), version_in(version)))
    }

    /// A token that records when a form or a challenge was issued.
    pub fn form_token(&self, sale: Incarnation, now: Moment) -> String {
        self.stamp(b'f', &sale.0, &now.0.to_be_bytes())
    }

    pub fn read_form_token(&self, sale: Incarnation, token: &str) -> Option<Moment> {
        moment_in(&self.unstamp(b'f', &sale.0, token)?)
    }

    /// Changing the staff `key` makes the token invalid.
    pub fn staff_token(&self, key: &str, until: Moment) -> String {
        self.stamp(b's', &KeyDigest::of(key).0, &until.0.to_be_bytes())
    }

    pub fn is_staff_token(&self, key: &str, token: &str, now: Moment) -> bool {
        let until =
            self.unstamp(b's', &KeyDigest::of(key).0, token).and_then(|until| moment_in(&until));
        until.is_some_and(|until| now < until)
    }

    /// The proof only spares the store from guesses. A session is valid while the store has it.
    pub(crate) fn session_token(
        &self,
        SessionToken { user, until, random }: SessionToken,
    ) -> String {
        self.stamp(b'S', &[], &[&user.to_be_bytes()[..], &random, &until.0.to_be_bytes()].concat())
    }

    pub(crate) fn read_session_token(&self, token: &str) -> Option<SessionToken> {
        let bytes = self.unstamp(b'S', &[], token)?;
        let (user, rest) = bytes.split_first_chunk()?;
        let (&random, until) = rest.split_first_chunk()?;
        Some(SessionToken { user: u32::from_be_bytes(*user), random, until: moment_in(until)? })
    }

    /// A number that changes with the admin key, and reveals nothing of it.
    pub(crate) fn admin_key_version(&self, admin: KeyDigest) -> u32 {
        u32::from_be_bytes(self.hash(b'K', &[&admin.0]))
    }

    pub(crate) fn second_factor_secret(&self, salt: &str) -> [u8; 20] {
        self.hash(b'2', &[salt.as_bytes()])
    }

    /// A token for a link that says something, and that expires.
    pub(crate) fn link_token(&self, content: &[u8], until: Moment) -> String {
        self.stamp(b'L', &[], &[content, &until.0.to_be_bytes()].concat())
    }

    pub(crate) fn read_link_token(&self, token: &str, now: Moment) -> Option<Vec<u8>> {
        let bytes = self.unstamp(b'L', &[], token)?;
        let (content, until) = bytes.split_last_chunk::<8>()?;
        (now < moment_in(until)?).then(|| content.to_vec())
    }

    pub fn solution_id(&self, sale: Incarnation, solution: &str) -> [u8; 16] {
        self.hash(b'a', &[&sale.0, solution.as_bytes()])
    }

    pub fn invite_id(&self, code: &str) -> InviteId {
        InviteId(self.hash(b'i', &[crate::sheets::invite_code(code).as_bytes()]))
    }

    /// The bytes of the code at `index` in a batch. A repeated batch gives the same bytes.
    pub fn invite_bytes(&self, sale: Incarnation, batch: &[u8; 16], index: u32) -> [u8; 12] {
        self.hash(b'j', &[&sale.0, batch, &index.to_be_bytes()])
    }

    /// The id includes the sale, because the shop's routes take only a hold's id.
    pub fn hold_id(&self, sale: Incarnation, hold: HoldNumber) -> String {
        self.seal(b'h', sale, hold.0)
    }

    pub fn read_hold_id_in(&self, sale: Incarnation, id: &str) -> Option<HoldNumber> {
        self.read_hold_id(id).filter(|&(own, _)| own == sale).map(|(_, hold)| hold)
    }

    pub fn read_entry_token_in(&self, sale: Incarnation, token: &str) -> Option<EntryLink> {
        self.read_entry_token(token).filter(|link| link.sale == sale)
    }

    pub fn read_hold_id(&self, id: &str) -> Option<(Incarnation, HoldNumber)> {
        self.unseal(b'h', id).map(|(sale, number)| (sale, HoldNumber(number)))
    }

    /// Whoever has this token can see the order, and pay for it.
    pub fn order_token(&self, sale: Incarnation, hold: HoldNumber) -> String {
        self.seal(b'o', sale, hold.0)
    }

    pub fn read_order_token(&self, token: &str) -> Option<(Incarnation, HoldNumber)> {
        self.unseal(b'o', token).map(|(sale, number)| (sale, HoldNumber(number)))
    }

    /// Whoever has this id can come in with the ticket.
    pub fn ticket_id(&self, sale: Incarnation, Ticket { hold, item, unit }: Ticket) -> String {
        let content =
            [&sale.0[..], &hold.0.to_be_bytes(), &item.0.to_be_bytes(), &unit.to_be_bytes()];
        format!("t_{}", self.stamp(b't', &[], &content.concat()))
    }

    pub fn read_ticket_id(&self, id: &str) -> Option<(Incarnation, Ticket)> {
        let bytes = self.unstamp(b't', &[], id.strip_prefix("t_")?)?;
        let (sale, rest) = bytes.split_first_chunk()?;
        let (hold, rest) = rest.split_first_chunk()?;
        let (item, unit) = rest.split_first_chunk()?;
        let (hold, item) =
            (HoldNumber(u32::from_be_bytes(*hold)), ItemIndex(u16::from_be_bytes(*item)));
        Some((
            Incarnation(*sale),
            Ticket { hold, item, unit: u16::from_be_bytes(unit.try_into().ok()?) },
        ))
    }

    /// An entry's id is not a credential. Only its token is.
    pub fn entry_id(&self, sale: Incarnation, entry: EntryNumber) -> String {
        self.seal(b'e', sale, entry.0)
    }

    pub fn read_entry_id(&self, sale: Incarnation, id: &str) -> Option<EntryNumber> {
        self.unseal(b'e', id).filter(|&(own, _)| own == sale).map(|(_, number)| EntryNumber(number))
    }

    pub fn offer_id(&self, sale: Incarnation, entry: EntryNumber, offer: OfferNumber) -> String {
        format!("{}.{}", self.entry_id(sale, entry), offer.0)
    }

    pub fn read_offer_id(&self, link: EntryLink, id: &str) -> Option<OfferNumber> {
        let (entry, offer) = id.split_once('.')?;
        offer
            .parse()
            .ok()
            .filter(|_| self.read_entry_id(link.sale, entry) == Some(link.entry))
            .map(OfferNumber)
    }

    /// The token has no prefix, to keep an SMS short. Its last letter gives its kind.
    pub fn entry_token(&self, link: EntryLink) -> String {
        let letter = LINK_LETTERS.into_iter().find(|&(_, kind)| kind == link.kind);
        let (letter, _) = letter.expect("each kind has a letter");
        let ids = [&link.sale.0[..], &link.entry.0.to_be_bytes()].concat();
        format!(
            "{}{}",
            self.stamp(letter, &[], &with_version(&ids, link.version)),
            char::from(letter)
        )
    }

    pub fn read_entry_token(&self, token: &str) -> Option<EntryLink> {
        let (letter, kind) =
            LINK_LETTERS.into_iter().find(|&(letter, _)| token.ends_with(char::from(letter)))?;
        let bytes = self.unstamp(letter, &[], &token[..token.len() - 1])?;
        let (sale, rest) = bytes.split_first_chunk()?;
        let (entry, version) = rest.split_first_chunk()?;
        let (sale, entry) = (Incarnation(*sale), EntryNumber(u32::from_be_bytes(*entry)));
        Some(EntryLink { sale, entry, version: version_in(version), kind })
    }

    pub fn notice_id(&self, sale: Incarnation, notice: NoticeNumber) -> String {
        self.seal(b'n', sale, notice.0)
    }

    pub fn read_notice_id(&self, sale: Incarnation, id: &str) -> Option<NoticeNumber> {
        self.unseal(b'n', id)
            .filter(|&(own, _)| own == sale)
            .map(|(_, number)| NoticeNumber(number))
    }

    /// `caller` keeps one caller's keys apart from another's.
    pub fn idempotency_key(&self, caller: &str, key: &[u8], request: &[u8]) -> IdempotencyKey {
        // Salted with the caller's own key, which is not stored. So nobody can use the journal to
        // test a guess at the personal details in a request.
        let request = self.hash(b'r', &[key, b"\n", request]);
        IdempotencyKey { key: self.hash(b'k', &[caller.as_bytes(), b"\n", key]), request }
    }

    /// The idempotency key for a form on Vez's pages. A form sent twice has the same `attempt`.
    pub fn form_key(&self, form: &str, attempt: &str) -> IdempotencyKey {
        IdempotencyKey::brief(self.hash(b'k', &[form.as_bytes(), b"\n", attempt.as_bytes()]))
    }

    /// Encodes `content` with its proof, which is valid only in the same `scope`.
    fn stamp(&self, purpose: u8, scope: &[u8], content: &[u8]) -> String {
        let proof: [u8; PROOF_BYTES] = self.hash(purpose, &[scope, content]);
        BASE64.encode([content, &proof].concat())
    }

    fn unstamp(&self, purpose: u8, scope: &[u8], text: &str) -> Option<Vec<u8>> {
        let mut bytes = BASE64.decode(text).ok()?;
        let (content, proof) = bytes.split_last_chunk()?;
        self.verify(purpose, &[scope, content], proof)?;
        bytes.truncate(content.len());
        Some(bytes)
    }

    /// Encodes the letter of `purpose`, an underscore, and then the sale, number and proof.
    fn seal(&self, purpose: u8, sale: Incarnation, number: u32) -> String {
        let number = number.to_be_bytes();
        let proof: [u8; PROOF_BYTES] = self.hash(purpose, &[&sale.0, &number]);
        format!(
            "{}_{}",
            char::from(purpose),
            BASE64.encode([&sale.0[..], &number, &proof].concat())
        )
    }

    fn unseal(&self, purpose: u8, text: &str) -> Option<(Incarnation, u32)> {
        let bytes =
            BASE64.decode(text.strip_prefix(char::from(purpose))?.strip_prefix('_')?).ok()?;
        let (sale, rest) = bytes.split_first_chunk::<8>()?;
        let (number, proof) = rest.split_first_chunk::<4>()?;
        self.verify(purpose, &[sale, number], proof.try_into().ok()?)?;
        Some((Incarnation(*sale), u32::from_be_bytes(*number)))
    }

    fn verify(&self, purpose: u8, parts: &[&[u8]], proof: &[u8; PROOF_BYTES]) -> Option<()> {
        bool::from(self.hash::<PROOF_BYTES>(purpose, parts).ct_eq(proof)).then_some(())
    }

    fn hash<const N: usize>(&self, purpose: u8, parts: &[&[u8]]) -> [u8; N] {
        let mut context = hmac::Context::with_key(&self.0);
        context.update(&[purpose]);
        parts.iter().for_each(|part| context.update(part));
        *context.sign().as_ref().first_chunk().expect("HMAC-SHA256 gives 32 bytes")
    }
}

fn bytes_of(Holder { number, device }: Holder) -> [u8; 5] {
    let [a, b, c, d] = number.0.to_be_bytes();
    [a, b, c, d, device]
}

fn holder_in([number @ .., device]: [u8; 5]) -> Holder {
    Holder { number: Number(u32::from_be_bytes(number)), device }
}

/// Version 0 takes no byte, which keeps most links short.
fn with_version(bytes: &[u8], version: u8) -> Vec<u8> {
    bytes.iter().copied().chain(Some(version).filter(|&version| version > 0)).collect()
}

fn version_in(rest: &[u8]) -> u8 {
    rest.first().copied().unwrap_or(0)
}

fn moment_in(bytes: &[u8]) -> Option<Moment> {
    Some(Moment(i64::from_be_bytes(bytes.try_into().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SALE: Incarnation = Incarnation([1; 8]);
    const HOLDER: Holder = Holder { number: Number(7), device: 1 };

    fn with_each_character_changed(text: &str) -> impl Iterator<Item = String> {
        (0..text.len()).map(|at| {
            format!(
                "{}{}{}",
                &text[..at],
                if &text[at..=at] == "A" { "Q" } else { "A" },
                &text[at + 1..]
            )
        })
    }

    /// Visitors and shops keep these across upgrades.
    #[test]
    fn the_formats_do_not_change() {
        let tokens = Tokens::new(b"secret");
        assert_eq!(
            tokens.place_token(SALE, &PlaceToken { holder: HOLDER, return_to: Some("/a".into()) }),
            "AAAABwEvYbOAqB5xv1CWPolL1jN_eos"
        );
        assert_eq!(tokens.hold_id(SALE, HoldNumber(7)), "h_AQEBAQEBAQEAAAAHhLw-67PA6tOP5aZJDyh2Cg");
        assert_eq!(
            hex::encode(tokens.idempotency_key("shop", b"key", b"").key),
            "9ceadb8c441104988d4c344836ff6b5d"
        );
    }

    #[test]
    fn a_token_reads_back_only_unchanged_and_in_its_own_sale() {
        let (tokens, place_token) = (
            Tokens::new(b"secret"),
            PlaceToken { holder: HOLDER, return_to: Some("https://a.example/".into()) },
        );
        let token = tokens.place_token(SALE, &place_token);
        assert_eq!(tokens.read_place_token(SALE, &token), Some(place_token));
        assert_eq!(tokens.read_place_token(Incarnation([2; 8]), &token), None);
        assert!(
            with_each_character_changed(&token)
                .all(|forged| tokens.read_place_token(SALE, &forged).is_none())
        );
        assert!((0..token.len()).all(|end| tokens.read_place_token(SALE, &token[..end]).is_none()));
    }

    #[test]
    fn an_entrys_token_is_not_its_id_nor_its_confirmation() {
        let (tokens, link) = (
            Tokens::new(b"secret"),
            EntryLink { sale: SALE, entry: EntryNumber(7), version: 0, kind: LinkKind::Plain },
        );
        let (token, id) = (tokens.entry_token(link), tokens.entry_id(SALE, link.entry));
        assert_eq!(
            [&token, &id],
            ["AQEBAQEBAQEAAAAHQDIfNoTtTXnKtrbN_712yAw", "e_AQEBAQEBAQEAAAAHlsYJ_ccUcHgmXEPqU0MYSA"]
        );
        assert_eq!(tokens.read_entry_token(&token), Some(link));
        let relabelled = [
            format!("{}w", &id[2..]),
            format!("{}c", &token[..token.len() - 1]),
            "é".into(),
            String::new(),
        ];
        assert!(
            with_each_character_changed(&token)
                .chain(relabelled)
                .all(|forged| tokens.read_entry_token(&forged).is_none())
        );
    }

    #[test]
    fn no_damaged_token_is_read_as_any_kind() {
        let (tokens, until) = (Tokens::new(b"secret"), Moment(1));
        let (link, admin) = (
            EntryLink {
                sale: SALE,
                entry: EntryNumber(7),
                version: 1,
                kind: LinkKind::Confirms(Some(Contact::Email)),
            },
            KeyDigest::of("key"),
        );
        let genuine = [
            tokens.place_token(SALE, &PlaceToken { holder: HOLDER, return_to: Some("/é".into()) }),
            tokens.move_token(SALE, HOLDER, until),
            tokens.verify_token(SALE, Number(7), 0),
            tokens.form_token(SALE, until),
            tokens.staff_token("key", until),
            tokens.session_token(SessionToken {
                user: tokens.admin_key_version(admin),
                until,
                random: [1; 16],
            }),
            tokens.hold_id(SALE, HoldNumber(7)),
            tokens.entry_id(SALE, link.entry),
            tokens.entry_token(link),
            tokens.notice_id(SALE, NoticeNumber(7)),
        ];
        vez_testbed::fuzz(20_000, &genuine, |bytes| {
            let text = &*String::from_utf8_lossy(bytes);
            let read = [
                tokens.read_place_token(SALE, text).is_some(),
                tokens.read_move_token(SALE, text, Moment(0)).is_some(),
                tokens.read_verify_token(SALE, text).is_some(),
                tokens.read_form_token(SALE, text).is_some(),
                tokens.is_staff_token("key", text, Moment(0)),
                tokens.read_session_token(text).is_some(),
                tokens.read_hold_id(text).is_some(),
                tokens.read_entry_id(SALE, text).is_some(),
                tokens.read_entry_token(text).is_some(),
                tokens.read_notice_id(SALE, text).is_some(),
            ];
            assert_eq!(read, genuine.each_ref().map(|token| token == text));
            tokens.read_offer_id(link, text).is_some() || read.contains(&true)
        });
    }

    #[test]
    fn a_hold_id_reads_back_only_unchanged() {
        let tokens = Tokens::new(b"secret");
        let id = tokens.hold_id(SALE, HoldNumber(7));
        assert_eq!(tokens.read_hold_id(&id), Some((SALE, HoldNumber(7))));
        assert!(
            with_each_character_changed(&id).all(|forged| tokens.read_hold_id(&forged).is_none())
        );
    }
}
