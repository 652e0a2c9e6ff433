//! Making and importing a presale's invites.

use bytes::Bytes;
use vez_contact::Person;
use vez_core::{Command, IdempotencyKey, IdentitySettings, Invite};
use vez_engine::{EngineError, SaleHandle, random_bytes};

use crate::App;
use crate::Error;
use crate::Report;
use crate::sheets::{self, Invitation, Remark};

const MAX_CODES_AT_ONCE: u32 = 100_000;

/// Omits 0, 1, I and O, which people misread. A code of twelve characters has 60 bits.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

impl App {
    /// A repeat with the same `key` gives the same codes.
    pub async fn make_invites(
        &self,
        sale: &SaleHandle,
        count: u32,
        uses: u32,
        key: Option<IdempotencyKey>,
    ) -> Result<Vec<String>, Error> {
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
        let codes: Vec<String> = (0..count).map(code).collect();
        let invites =
            codes.iter().map(|code| Invite { id: self.tokens().invite_id(code), uses: Some(uses) });
        sale.run(Command::SetInvites { invites: invites.collect() }, key, |_, _, _| ()).await?;
        Ok(codes)
    }

    /// Imports all of the file's codes and people, or none.
    pub async fn import_invites(&self, sale: &SaleHandle, file: Bytes) -> Result<Report, Error> {
        let asked = self.engine().settings_of(sale)?.identity;
        let rows = tokio::task::spawn_blocking(move || sheets::read_invites(&file)).await;
        let rows = rows.map_err(|_| EngineError::Interrupted)?.map_err(refusal)?;
        let _writing = (self.writers().begin(), self.import_lease(sale).await);
        let invites = invites_of(self, sale, asked, rows).await?;
        let given = invites.len();
        let added = sale
            .run(Command::SetInvites { invites }, None, |_, _, outcome| outcome.count())
            .await?;
        Ok(Report::done(added as usize, given - added as usize))
    }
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
