//! One search through every sale: by a name, a contact, a CPF, an order's code or a payment.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{EntryView, HoldNumber, HoldView, PersonId};
use vez_engine::SaleHandle;

use crate::orders::{OrderFilter, PAGE, order_code};
use crate::people::{Group, group};
use crate::team::Caller;
use crate::{App, Error};

const MIN_CHARS: usize = 3;
const MAX_CHARS: usize = 300;
/// Parts of details have no index, so a search reads at most this many holds and entries.
const MAX_READ: usize = 200_000;
/// A search stops once it has found this many records.
const ENOUGH: usize = 200;

#[derive(Serialize, ToSchema)]
pub struct Found {
    people: Vec<FoundPerson>,
    /// Holds that match and have no buyer's details.
    holds: Vec<FoundHold>,
    /// If not, there may be more. A whole e-mail address, phone, CPF or account is always found.
    is_complete: bool,
}

#[derive(Serialize, ToSchema)]
struct FoundPerson {
    /// The ids of their records that match.
    records: Vec<String>,
    name: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    /// The ids of the sales that have those records.
    sales: BTreeSet<String>,
}

#[derive(Serialize, ToSchema)]
struct FoundHold {
    id: String,
    sale: String,
    code: String,
}

struct Search<'a> {
    app: &'a App,
    filter: OrderFilter,
    records: BTreeMap<PersonId, Person>,
    holds: Vec<FoundHold>,
    read: usize,
}

impl App {
    pub async fn search(&self, caller: &Caller, text: &str) -> Result<Found, Error> {
        let text = text.trim();
        if !(MIN_CHARS..=MAX_CHARS).contains(&text.chars().count()) {
            return Err(Error::invalid(
                "q",
                format!("must have from {MIN_CHARS} to {MAX_CHARS} characters"),
            ));
        }
        let filter = OrderFilter { text: text.to_owned(), ..OrderFilter::default() };
        let mut search =
            Search { app: self, filter, records: BTreeMap::new(), holds: Vec::new(), read: 0 };
        search.look_up(caller, text).await?;

        self.engine().learn_of_new_sales().await?;
        let mut sales = self.engine().sales();
        sales.retain(|sale| caller.has_sale(sale.id()) && !self.engine().is_down(sale));
        // A sale with no closing time comes first, and then the latest.
        let closes_at = |sale: &SaleHandle| self.engine().settings_of(sale).ok()?.closes_at;
        sales.sort_by_cached_key(|sale| closes_at(sale).map(std::cmp::Reverse));
        for sale in &sales {
            search.read_holds(sale).await?;
            search.read_entries(sale).await?;
        }

        let (is_complete, mut people) = (search.goes_on(), Vec::new());
        for found in group(search.records.into_iter().collect(), self.people().country()) {
            people.extend(self.found_person(caller, &found).await?);
        }
        people.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Found { people, holds: search.holds, is_complete })
    }

    async fn found_person(
        &self,
        caller: &Caller,
        found: &Group,
    ) -> Result<Option<FoundPerson>, Error> {
        let sales = self.people().sales_of(&found.records).await?;
        let sales = BTreeSet::from_iter(
            sales.iter().map(SaleHandle::id).filter(|id| caller.has_sale(id)).map(str::to_owned),
        );
        let (Person { name, email, phone, .. }, records) = (found.details(), found.records.iter());
        let records = records.map(|id| hex::encode(id.0)).collect();
        Ok(Some(FoundPerson { records, name, email, phone, sales })
            .filter(|it| caller.sales().is_none() || !it.sales.is_empty()))
    }
}

impl Search<'_> {
    fn goes_on(&self) -> bool {
        self.read < MAX_READ && self.records.len() + self.holds.len() < ENOUGH
    }

    /// Takes the text as a whole detail, or as a hold's id.
    async fn look_up(&mut self, caller: &Caller, text: &str) -> Result<(), Error> {
        let people = self.app.people();
        let details = Person {
            account: Some(text.to_owned()),
            email: vez_contact::email(text).ok(),
            phone: vez_contact::phone(text, people.country()).ok(),
            cpf: vez_contact::cpf(text).ok(),
            ..Person::default()
        };
        let ids = self.app.visible_records(caller, people.find_people(&details).await?).await?;
        let found = ids.iter().copied().zip(people.people(&ids).await?);
        self.records.extend(found.filter(|(_, person)| *person != Person::default()));
        if let Some((sale, hold)) =
            self.app.find_hold(text).await?.filter(|(sale, _)| caller.has_sale(sale.id()))
        {
            let hold = Vec::from_iter(sale.read(move |sale, _| sale.hold(hold)).await?);
            for (hold, buyer) in hold.iter().zip(people.buyers(&hold).await?) {
                self.add_hold(&sale, hold, buyer);
            }
        }
        Ok(())
    }

    async fn read_holds(&mut self, sale: &SaleHandle) -> Result<(), Error> {
        let mut first = HoldNumber(0);
        while self.goes_on() {
            let holds: Vec<HoldView> =
                sale.read(move |sale, _| sale.holds_from(first).take(PAGE).collect()).await?;
            let Some(last) = holds.last() else { break };
            (first, self.read) = (HoldNumber(last.number.0 + 1), self.read + holds.len());
            for (hold, buyer) in holds.iter().zip(self.app.people().buyers(&holds).await?) {
                if self.filter.takes_details(sale.incarnation(), hold, &buyer) {
                    self.add_hold(sale, hold, buyer);
                }
            }
        }
        Ok(())
    }

    async fn read_entries(&mut self, sale: &SaleHandle) -> Result<(), Error> {
        let mut after = None;
        while self.goes_on() {
            let entries: Vec<EntryView> = sale
                .read(move |sale, now| sale.entries_behind(now, after).take(PAGE).collect())
                .await?;
            let Some(last) = entries.last() else { break };
            (after, self.read) = (Some(last.standing), self.read + entries.len());
            let people = entries.iter().zip(self.app.people().people_of(&entries).await?);
            let found = people.filter(|(_, person)| self.filter.takes_person(person, []));
            self.records.extend(found.filter_map(|(entry, person)| Some((entry.person?, person))));
        }
        Ok(())
    }

    fn add_hold(&mut self, sale: &SaleHandle, hold: &HoldView, buyer: Person) {
        match hold.buyer.filter(|_| buyer != Person::default()) {
            Some(id) => drop(self.records.insert(id, buyer)),
            None => self.holds.push(FoundHold {
                id: self.app.tokens().hold_id(sale.incarnation(), hold.number),
                sale: sale.id().to_owned(),
                code: order_code(sale.incarnation(), hold.number),
            }),
        }
    }
}
