//! Checks what an entry asks for.

use vez_journal::Wants;

use crate::limits::{MAX_MIXES, MAX_PARTY};
use crate::{Refusal, RequestedItems, Sale, Wish};

impl Sale {
    /// Checks a wish. Returns the wants, and the fewest units that would do.
    pub(crate) fn entry_wants(&self, wish: &Wish) -> Result<(Wants, u32), Refusal> {
        match wish {
            Wish::Party { size, item } => self.party_wants(*size, item.as_deref()),
            _ if self.settings.is_hosted() => Err(Refusal::invalid("size", "is required")),
            Wish::AnyOf { wants, quantity, min_quantity } => {
                self.any_of(wants, *quantity, min_quantity.unwrap_or(*quantity))
            }
            Wish::Mix(requested) => self.mix(requested),
        }
    }

    fn any_of(
        &self,
        ids: &[String],
        quantity: u32,
        min_quantity: u32,
    ) -> Result<(Wants, u32), Refusal> {
        let wants = self
            .wants_in(ids, quantity)?
            .ok_or_else(|| Refusal::invalid("wants", "must name at least one item"))?;
        if quantity > MAX_PARTY {
            return Err(Refusal::limit("the number of units that an entry waits for", MAX_PARTY));
        }
        if !(1..=quantity).contains(&min_quantity) {
            return Err(Refusal::invalid(
                "min_quantity",
                format!("must be from 1 to the quantity, {quantity}"),
            ));
        }
        Ok((wants, min_quantity))
    }

    /// A mix of one item is an ordinary wish for that item.
    fn mix(&self, requested: &RequestedItems) -> Result<(Wants, u32), Refusal> {
        let (mix, known) = (self.stock.items_in(requested)?, &self.waitlist.index().mixes);
        let ids = Vec::from_iter(mix.keys().map(|&item| self.stock.label(item).id.clone()));
        let quantity = mix.values().copied().fold(0, u32::saturating_add);
        let (wants, _) = self.any_of(&ids, quantity, quantity)?;
        if mix.len() > 1 && known.len() >= MAX_MIXES && !known.contains_key(&mix) {
            return Err(Refusal::limit(
                "the number of different mixes on the waitlist",
                MAX_MIXES as u64,
            ));
        }
        Ok((Wants { mix: (mix.len() > 1).then(|| Box::new(mix)), ..wants }, quantity))
    }
}
