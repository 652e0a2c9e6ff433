//! Making and importing a presale's invites.

use bytes::Bytes;
use tokio::sync::Mutex;
use vez_contact::Person;
use vez_core::limits::IMPORT_PART;
use vez_core::{Command, IdempotencyKey, IdentitySettings, Invite};
use vez_engine::{EngineError, SaleHandle, random_bytes};

use crate::App;
use crate::Error;
use crate::Report;
use crate::sheets::{self, Invitation, Remark};
use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{InviteView, PersonId, Sale};

const MAX_CODES_AT_ONCE: u32 = 100_000;

/// Omits 0, 1, I and O, which people misread. A code of twelve characters has 60 bits.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

#[derive(Serialize, ToSchema)]
#[schema(as = Invite)]
pub struct InviteRow {
    /// From 1, in the order in which the invites were added. Vez does not keep the codes.
    pub number: u32,
    /// Null for a person. It is 0 once the invite is withdrawn.
    uses: Option<u32>,
    used: u32,
    /// The e-mail address, account or CPF that was invited.
    person: Option<String>,
}

impl App {
    /// The invites after this `number`, or only the one with this `code`.
    pub async fn invites(
        &self,
        sale: &SaleHandle,
        code: Option<&str>,
        (after, limit): (u32, usize),
    ) -> Result<Vec<InviteRow>, Error> {
        let wanted = code.map(|code| self.tokens().invite_id(code));
        let read = sale.read(move |sale, _| match wanted {
            Some(id) => Vec::from_iter(sale.invite(id)),
            None => sale.invites_after(after).take(limit).collect(),
        });
        self.invite_rows(read.await?).await
    }

    /// Places that were taken with it stay.
    pub async fn withdraw_invite(
        &self,
        sale: &SaleHandle,
        number: u32,
    ) -> Result<InviteRow, Error> {
        let find = move |sale: &Sale| sale.invites_after(number.checked_sub(1)?).next();
        let found = sale
            .read(move |sale, _| find(sale))
            .await?
            .ok_or_else(|| Error::not_found("invite"))?;
        let command =
            Command::SetInvites { invites: vec![Invite { uses: Some(0), ..found.invite }] };
        let withdrawn =
            sale.run(command, None, move |sale, _, _| find(sale).unwrap_or(found)).await?;
        Ok(self.invite_rows(vec![withdrawn]).await?.remove(0))
    }

    async fn invite_rows(&self, views: Vec<InviteView>) -> Result<Vec<InviteRow>, Error> {
        // A person's invite has the id of their identity record.
        let ids = Vec::from_iter(views.iter().map(|view| PersonId(view.invite.id.0)));
        let row = |(InviteView { number, invite, used }, person): (InviteView, Person)| InviteRow {
            number,
            uses: invite.uses,
            used,
            person: person.email.or(person.account).or(person.cpf),
        };
        Ok(views.into_iter().zip(self.people().people(&ids).await?).map(row).collect())
    }

    /// Also returns the first code's number. A repeat with the same `key` gives the same codes.
    pub async fn make_invites(
        &self,
        sale: &SaleHandle,
        count: u32,
        uses: u32,
        key: Option<IdempotencyKey>,
    ) -> Result<(Vec<String>, Option<u32>), Error> {
        if !(1..=MAX_CODES_AT_ONCE).contains(&count) {
            return Err(Error::invalid("count", format!("must be from 1 to {MAX_CODES_AT_ONCE}")));
        }
        if uses == 0 {
            return Err(Error::invalid("uses", "must be at least 1"));
        }
        let batch = key.map_or_else(random_bytes, |key| key.key);
        let code = |index| {
            let letters = self
                .tokens()
                .invite_bytes(sale.incarnation(), &batch, index)
                .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
            Vec::from_iter(letters.chunks(4).map(String::from_iter)).join("-")
        };
        let invite =
            |code: String| (Invite { id: self.tokens().invite_id(&code), uses: Some(uses) }, code);
        let (invites, codes): (Vec<_>, Vec<_>) = (0..count).map(code).map(invite).unzip();
        let _other_nodes_wait = self.import_lease(sale).await;
        set_invites(sale, &invites, key).await?;
        let first = self.tokens().invite_id(&codes[0]);
        Ok((codes, sale.read(move |sale, _| Some(sale.invite(first)?.number)).await?))
    }

    /// One bad row refuses the whole file.
    pub async fn import_invites(&self, sale: &SaleHandle, file: Bytes) -> Result<Report, Error> {
        let asked = self.engine().settings_of(sale)?.identity;
        let rows = tokio::task::spawn_blocking(move || sheets::read_invites(&file)).await;
        let rows = rows.map_err(|_| EngineError::Interrupted)?.map_err(refusal)?;
        let _writing = (self.writers().begin(), self.import_lease(sale).await);
        let invites = invites_of(self, sale, asked, rows).await?;
        let added = set_invites(sale, &invites, None).await?;
        Ok(Report::done(added, invites.len() - added))
    }
}

/// Sets the invites a part at a time, so that payments go on, and returns how many were new or
/// changed. After a crash, a repeat sets the rest. The last part has the `key`.
async fn set_invites(
    sale: &SaleHandle,
    invites: &[Invite],
    key: Option<IdempotencyKey>,
) -> Result<usize, Error> {
    // The parts of two calls must not mix, since each call's invites are numbered in sequence.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());
    let _turn = ONE_AT_A_TIME.lock().await;
    let (mut parts, mut new, mut count) = (Vec::from_iter(invites.chunks(IMPORT_PART)), 0, 0);
    for part in parts.iter().map(|part| part.to_vec()) {
        let unknown =
            move |sale: &Sale, _| part.iter().filter(|new| !sale.has_invite(new.id)).count();
        new += sale.read(unknown).await?;
    }
    let last = parts.pop().unwrap_or_default();
    let is_repeat = sale.read(move |sale, _| match sale.remembers(key) {
        true => Ok(true),
        false => sale.require_room_for_invites(new).map(|()| false),
    });
    if is_repeat.await?? {
        parts.clear();
    }
    for (part, key) in parts.into_iter().map(|part| (part, None)).chain([(last, key)]) {
        let command = Command::SetInvites { invites: part.to_vec() };
        count += sale.run(command, key, |_, _, outcome| outcome.count()).await? as usize;
    }
    Ok(count)
}

/// Whether a code has the form of those that Vez makes, which nobody can guess.
pub(crate) fn is_generated(code: &str) -> bool {
    let code = sheets::invite_code(code);
    code.len() == 12 && code.bytes().all(|letter| ALPHABET.contains(&letter))
}

fn refusal(problems: Vec<Remark>) -> Error {
    Error::not_imported(Report::of_problems(problems))
}

/// Drops details that the sale does not ask for, because they cannot admit anyone.
async fn invites_of(
    app: &App,
    sale: &SaleHandle,
    asked: IdentitySettings,
    rows: Vec<Invitation>,
) -> Result<Vec<Invite>, Error> {
    let (mut invites, mut people, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for Invitation { line, code, uses, cpf, email, account } in rows {
        let person = Person {
            cpf: cpf.filter(|_| asked.cpf),
            email: email.filter(|_| asked.email),
            account: account.filter(|_| asked.account),
            ..Person::default()
        };
        match code {
            Some(code) => invites
                .push(Invite { id: app.tokens().invite_id(&code), uses: Some(uses.unwrap_or(1)) }),
            None if person == Person::default() => problems.push(Remark::at(
                line,
                "the row has no code, nor a detail that the sale's `identity` asks for",
            )),
            None if uses.is_some() => problems
                .push(Remark::at(line, "`uses` is only for codes; `per_person` limits a person")),
            None => people.push(person),
        }
    }
    if !problems.is_empty() {
        return Err(refusal(problems));
    }
    let mut registered = app.people().register(sale, &people).await?;
    registered.sort_unstable();
    registered.dedup();
    invites.extend(registered.into_iter().map(|id| Invite { id, uses: None }));
    Ok(invites)
}
