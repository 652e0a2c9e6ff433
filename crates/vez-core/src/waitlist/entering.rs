//! Joining the waitlist.

use vez_journal::{
    Claims, Ending, EntryNumber, Event, ItemIndex, Medium, Moment, Number, Origin, Outcome, Party,
    PassReason, Phase, Priority, Rank, Reach, Topic, Wants,
};

use super::Standing;
use crate::Refusal;
use crate::Sale;
use crate::admission::AcceptedJoin;
use crate::clock::SaleTime;
use crate::command::{Application, Decision};
use crate::holds::Owner;
use crate::limits::{CONFIRM_TIME, MAX_ENTRIES, MAX_PRIORITY, MAX_RESENDS};
use crate::line::{Place, PlaceState};
use crate::stock::Taker;

impl Sale {
    /// Where there is a line, the entry takes over the visitor's place and its rank.
    pub(crate) fn enter(
        &self,
        now: Moment,
        place: Option<Number>,
        application: &Application,
    ) -> Decision {
        self.require_waitlist()?;
        self.schedule.require_open()?;
        self.require_taking_guests(now)?;
        let place = match place {
            _ if !self.settings.line.enabled => None,
            None => {
                return Err(Refusal::NotYourTurn(
                    "the sale has a line, so an entry is made from a place in it",
                ));
            }
            Some(number) => {
                if let Some(entry) =
                    self.entry_from(number).filter(|&entry| self.waitlist[entry].is_live())
                {
                    return Ok(self.enter_again(now, entry));
                }
                // Check this before the wants, or a refusal of a want would reveal hidden items.
                let place = self.line.live(number)?;
                self.require_may_wait(self.time(now), place)?;
                Some((number, place))
            }
        };
        let (party, accepted) = self.visitors_party(place, application)?;
        if let Some(entry) = self.waitlist.live_entry_of(&party) {
            return Ok(self.enter_again(now, entry));
        }
        match place {
            Some((_, place)) if place.turn().is_some() => {
                self.refuse_in_stock(&party.wants, Taker::Place(place))?
            }
            None if !self.settings.sells_only_by_offer() => {
                self.refuse_in_stock(&party.wants, Taker::Unranked)?
            }
            _ => {}
        }
        let asks = self.asks_to_confirm(application.reach)? || self.verifies_email_of(party.origin);
        let rank = place.map_or(self.line.next_rank(), |(_, place)| place.rank);
        let (outcome, made) =
            self.new_entry(now, party, rank, application, asks.then(|| now + CONFIRM_TIME))?;
        let ended = place.map(|(number, _)| Event::place_ended(number, Ending::Waitlisted));
        // If an entry needs confirmation, the bot delay does not apply to it.
        let delayed = accepted.delay.filter(|_| !asks).map(|delay| Event::EntryDelayed {
            entry: self.waitlist.next_number(),
            until: now + delay,
        });
        Ok((
            outcome,
            ended
                .into_iter()
                .chain(made)
                .chain(delayed)
                .chain(accepted.spend(outcome, None))
                .collect(),
        ))
    }

    /// A place passes its checked identity to the entry. Without a place, checks the credentials.
    /// The contacts are only claims, so the answer is the same whether or not others have them.
    fn visitors_party<'a>(
        &self,
        place: Option<(Number, &Place)>,
        application: &'a Application,
    ) -> Result<(Party, AcceptedJoin<'a>), Refusal> {
        let claims = |cpf| Some(Box::new(Claims { cpf, ..application.contacts }));
        if let Some((number, place)) = place {
            let mut party = self.party(Origin::Place(number), application)?;
            party.people.extend(place.verified());
            (party.identity, party.claims) = (place.people().to_vec(), claims(place.claimed()));
            return Ok((party, AcceptedJoin::default()));
        }
        let accepted = self.check_credentials(application.credentials.as_deref())?;
        let mut party = self.party(Origin::Visitor, application)?;
        party.claims = claims(accepted.identity.and_then(|identity| identity.cpf));
        if let Some(identity) = accepted.identity {
            party.people.extend(identity.account);
            party.identity = identity.people.clone();
        }
        Ok((party, accepted))
    }

    /// A visitor must not avoid confirmation by giving only a contact that no channel reaches.
    pub(crate) fn asks_to_confirm(&self, reach: Reach) -> Result<bool, Refusal> {
        let can_ask = |reach| {
            self.settings.waitlist.confirm
                && self.channels_for(Topic::EntryUnconfirmed, reach).next().is_some()
        };
        let needed =
            [("email", Medium::Email), ("phone", Medium::Sms), ("phone", Medium::WhatsApp)];
        match needed.into_iter().find(|&(_, medium)| can_ask(Reach::from_iter([medium]))) {
            Some((field, _)) if !can_ask(reach) => Err(Refusal::invalid(
                field,
                "is required, since the link to confirm with goes there",
            )),
            _ => Ok(can_ask(reach)),
        }
    }

    /// An entry that the shop makes ranks behind all existing places and entries. The shop vouches
    /// for its contacts.
    pub(crate) fn enter_for(&self, now: Moment, application: &Application) -> Decision {
        self.require_waitlist()?;
        let mut party = self.party(Origin::Shop, application)?;
        // A host only types what a guest says, and one phone can have several parties.
        if self.settings.is_hosted() {
            party.claims = Some(Box::new(application.contacts));
            return self.new_entry(now, party, self.line.next_rank(), application, None);
        }
        application.contacts.all().for_each(|id| party.add_person(id));
        let confirmed = party.people.iter().find_map(|&id| {
            self.waitlist.claiming(id).find(|(_, entry)| {
                entry.is_live() && entry.party.proved().contains(&id) && !entry.is_unconfirmed()
            })
        });
        match self.waitlist.live_entry_of(&party).or(confirmed.map(|(number, _)| number)) {
            Some(entry) => Ok(self.enter_again(now, entry)),
            None => self.new_entry(now, party, self.line.next_rank(), application, None),
        }
    }

    /// A repeated request is not given the link. The link goes to the entry's own contacts.
    pub(super) fn enter_again(&self, now: Moment, entry: EntryNumber) -> (Outcome, Vec<Event>) {
        let allowed = self.waitlist[entry].resends_so_far(self.time(now)).0 < MAX_RESENDS;
        (
            Outcome::AlreadyEntered(entry),
            Vec::from_iter(allowed.then_some(Event::LinkResent { entry, by_operator: false })),
        )
    }

    fn new_entry(
        &self,
        now: Moment,
        party: Party,
        rank: Rank,
        application: &Application,
        confirm_by: Option<Moment>,
    ) -> Decision {
        // Anyone can type another person's details, so their limit is checked only at the offer.
        let own = self.room_of(party.people.iter().copied().map(Owner::Person));
        if own < party.min_quantity || self.room_of(self.visitor_of(&party)) < party.wants.quantity
        {
            return Err(self.already_bought());
        }
        self.require_room_for_entries(1)?;
        let (entry, priority) = (self.waitlist.next_number(), self.priority_of(now, application));
        let quoted = self.first_quote(now, entry, &party.wants, Standing::new(priority, rank))?;
        let made =
            Event::EntryMade { entry, party, rank, priority, reach: application.reach, confirm_by };
        Ok((Outcome::Entered(entry), [made].into_iter().chain(quoted).collect()))
    }

    pub(crate) fn has_waitlist(&self) -> bool {
        self.settings.waitlist.enabled && !self.stock.is_plain_room()
    }

    pub(crate) fn require_waitlist(&self) -> Result<(), Refusal> {
        if !self.has_waitlist() {
            return Err(Refusal::NotOpen("the sale has no waitlist"));
        }
        if self.schedule.phase == Phase::Closed { self.schedule.require_open() } else { Ok(()) }
    }

    /// A place whose hold lapsed must let the next person go first. It cannot become an entry yet,
    /// because the entry would keep the place's rank.
    pub(crate) fn require_may_wait(&self, time: SaleTime, place: &Place) -> Result<(), Refusal> {
        match place.state {
            PlaceState::Checkout => Err(Refusal::NotYourTurn("the place is in checkout")),
            PlaceState::Yielding { .. } => {
                Err(Refusal::NotYourTurn("the place's lapsed units go to the next person first"))
            }
            _ if matches!(
                place.blocking_reason(),
                Some(PassReason::Delayed | PassReason::Unverified)
            ) =>
            {
                Err(Refusal::NotYourTurn(
                    "the place cannot have a turn yet, so neither can its entry",
                ))
            }
            PlaceState::Lobby { .. } => Err(Refusal::NotOpen("the sale has not opened yet")),
            _ if self.sees_items(time, place) => Ok(()),
            _ => Err(Refusal::NotYourTurn(
                "the items are not shown yet; make the entry once the place has choices",
            )),
        }
    }

    /// The entry that a place became, while it still has that place's rank.
    pub(crate) fn entry_from(&self, place: Number) -> Option<EntryNumber> {
        self.waitlist.with_rank(self.line.get(place)?.rank)
    }

    pub(crate) fn party(
        &self,
        origin: Origin,
        application: &Application,
    ) -> Result<Party, Refusal> {
        let Application { people, wish, priority, .. } = application;
        let (wants, min_quantity) = self.entry_wants(wish)?;
        require_priority(*priority)?;
        Ok(Party {
            people: people.clone(),
            wants,
            min_quantity,
            origin,
            identity: Vec::new(),
            claims: None,
        })
    }

    fn refuse_in_stock(&self, wants: &Wants, taker: Taker<'_>) -> Result<(), Refusal> {
        let is_in_stock = |&&item: &&ItemIndex| match &wants.mix {
            Some(mix) => self.supply().shortage(taker, mix).is_none(),
            None => self.supply().available(taker, item) >= wants.quantity,
        };
        match wants.items.iter().find(is_in_stock) {
            Some(&item) => Err(Refusal::InStock { item: self.stock.label(item).id.clone() }),
            None => Ok(()),
        }
    }

    pub(crate) fn require_room_for_entries(&self, count: usize) -> Result<(), Refusal> {
        if self.waitlist.in_memory() + count as u64 > MAX_ENTRIES {
            return Err(Refusal::limit("the number of entries", MAX_ENTRIES));
        }
        self.require_ranks_left()
    }

    pub(crate) fn priority_of(&self, now: Moment, application: &Application) -> Priority {
        if self.too_many_no_shows(now, &application.no_shows) {
            -MAX_PRIORITY
        } else {
            application.priority
        }
    }

    pub(crate) fn too_many_no_shows(&self, now: Moment, no_shows: &[Moment]) -> bool {
        let settings = &self.settings.waitlist;
        let remembered = no_shows.iter().filter(|&&at| now.since(at) < settings.no_show_memory);
        remembered.count() > settings.max_no_shows as usize
    }
}

pub(crate) fn require_priority(priority: Priority) -> Result<(), Refusal> {
    if !(-MAX_PRIORITY..=MAX_PRIORITY).contains(&priority) {
        return Err(Refusal::invalid(
            "priority",
            format!("must be from -{MAX_PRIORITY} to {MAX_PRIORITY}"),
        ));
    }
    Ok(())
}
