//! Sends each command to the rule that decides it.

use vez_journal::{Alert, Ending, EntryEnding, Event, Moment, Outcome, Setting};

use crate::Command;
use crate::Refusal;
use crate::Sale;

impl Sale {
    /// Decides `command` and changes nothing. Deadlines that have passed must be handled first, as
    /// a [`Step`](crate::Step) does.
    pub fn decide(&self, now: Moment, command: &Command) -> Result<(Outcome, Vec<Event>), Refusal> {
        match command {
            Command::Join { current, credentials } => {
                self.join(now, *current, credentials.as_deref())
            }
            Command::Verify { place, version, own } => self.verify(*place, *version, *own),
            Command::SendPlaceLink { place, identity } => {
                self.send_place_link(*place, identity.as_deref())
            }
            Command::Move { place } => self.move_place(*place),
            Command::Renew { place } => {
                Ok((Outcome::Place(*place), Vec::from_iter(self.renewal(now, *place))))
            }
            Command::Revoke { place } => self.revoke(*place),
            Command::SetInvites { invites } => self.set_invites(invites),
            Command::ReportHealth { healthy } => {
                Ok((Outcome::Sale, Vec::from_iter(self.throttle(*healthy))))
            }
            Command::NameWants { place, wants, quantity } => {
                self.name_wants(now, *place, wants, *quantity)
            }
            Command::Leave { place } => {
                Ok((Outcome::Place(*place), self.end_place(*place, Ending::Left)))
            }
            Command::Hold { place, requested, max_amount } => {
                self.hold_for_place(now, *place, requested, *max_amount)
            }
            Command::ReleaseOwn { place } => self.release_own(*place),
            Command::HoldDirect { requested, buyer } => self.hold_direct(now, requested, buyer),
            Command::StartPayment { hold, expires_at, buyer } => {
                self.start_payment(now, *hold, *expires_at, buyer)
            }
            Command::Confirm { hold, payment } => self.confirm(*hold, payment),
            Command::Release { hold } => self.release(*hold),
            Command::Cancel { hold, requested, no_show } => {
                self.cancel(*hold, requested.as_ref(), *no_show)
            }
            Command::ResolveRefund { hold, index } => self.resolve_refund(*hold, *index),
            Command::Pay { hold, method, buyer } => {
                self.pay(now, *hold, method.as_ref(), buyer.as_ref())
            }
            Command::ClaimPayment { hold } => self.claim_payment(now, *hold),
            Command::RejectClaim { hold } => self.reject_claim(*hold),
            Command::ReportTransfer { hold, line } => self.report_transfer(*hold, line.as_ref()),
            Command::ReportCharge { hold, charge, report } => {
                self.report_charge(now, *hold, *charge, report)
            }
            Command::CloseCharge { hold, charge } => self.close_charge(*hold, *charge),
            Command::FailRefund { hold, index } => self.fail_refund(*hold, *index),
            Command::MarkDelivery { hold, delivered } => self.mark_delivery(*hold, *delivered),
            Command::CheckTicket { ticket, door, admitted } => {
                self.check_ticket(*ticket, door.as_deref(), *admitted)
            }
            Command::Restock { item, quantity } => self.restock(item, *quantity),
            Command::Return { item, quantity } => self.return_units(item, *quantity),
            Command::SetStock { item, stock, force } => self.set_stock(item, *stock, *force),
            Command::Configure { settings } => self.configure((**settings).clone()),
            Command::Amend { old, new } => self.configure(self.settings().amended(old, new)),
            Command::Pause => self.set_paused(true),
            Command::Resume => self.set_paused(false),
            Command::Close => Ok(self.close()),
            Command::Checkpoint => self.checkpoint(),
            Command::PostMessage { text } => self.post_message(text),
            Command::ReportFile { applied } => {
                Ok((Outcome::Sale, Vec::from_iter(self.set_alert(Alert::FileNotApplied, !applied))))
            }
            &Command::Note { action, hold } => {
                Ok((Outcome::Sale, vec![Event::Noted { action, hold }]))
            }

            Command::Enter { place, application } => self.enter(now, *place, application),
            Command::EnterFor { application } => self.enter_for(now, application),
            Command::Import { applications, part, may_offer } => {
                self.import(now, applications, *part, *may_offer)
            }
            Command::ConfirmEntry { entry } => self.confirm_entry(now, *entry),
            Command::RetryEntry { entry } => self.retry_entry(*entry),
            Command::ProveContact { entry, contact } => self.prove_contact(*entry, *contact),
            Command::ChangeWants { entry, wish } => self.change_wants(now, *entry, wish),
            Command::ChangeContacts { entry, application } => {
                self.change_contacts(now, *entry, application)
            }
            Command::ResendOwnLink { entry } => self.resend_own_link(now, *entry),
            Command::SetReach { entry, reach } => self.set_reach(*entry, *reach),
            Command::SetPriority { entry, priority } => self.set_priority(*entry, *priority),
            Command::ResendLink { entry } => self.resend_link(*entry),
            Command::Accept { entry, offer, quantity, max_amount } => {
                self.accept(now, *entry, *offer, *quantity, *max_amount)
            }
            Command::Decline { entry, offer, stay } => self.decline(*entry, *offer, *stay),
            Command::LeaveWaitlist { entry } => self.end_entry(*entry, EntryEnding::Left, true),
            Command::Unsubscribe { entry } => self.end_entry(*entry, EntryEnding::Left, false),
            Command::RetryEntries => Ok(self.retry_entries()),
            Command::RemoveEntry { entry } => self.end_entry(*entry, EntryEnding::Removed, false),
            Command::RemovePeople { people } => self.remove_people(people),
            Command::CountNoShows { people, no_shows } => {
                self.count_no_shows(now, people, no_shows)
            }

            Command::SetLate { entry, late } => self.set_late(now, *entry, *late),
            Command::Host { entry, step, item } => self.host(now, *entry, *step, item.as_deref()),
            Command::Undo { entry, step } => self.undo(now, *entry, *step),
            Command::Quote { entry, wait } => self.quote_by_host(now, *entry, *wait),

            Command::UseChannels { channels } => self.use_channels(channels),
            Command::ReportNotice { notice, delivery } => self.report(now, *notice, *delivery),
            Command::ResendNotice { notice } => self.resend_notice(*notice),
            Command::ResendFailed => Ok(self.resend_failed()),
        }
    }
}
