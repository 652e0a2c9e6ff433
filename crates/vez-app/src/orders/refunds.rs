//! Finding a sale's refunds.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{HoldNumber, HoldView, Sale};
use vez_engine::SaleHandle;

use super::{OrderFilter, PAGE};
use crate::resources::{Buyer, Refund};
use crate::{App, Error};

#[derive(Default)]
pub struct RefundFilter {
    pub with_resolved: bool,
    /// As for orders.
    pub text: String,
}

#[derive(Serialize, ToSchema)]
pub struct ListedRefund {
    #[serde(flatten)]
    pub refund: Refund,
    /// The hold's quantities by item id.
    items: BTreeMap<String, u32>,
    buyer: Option<Buyer>,
}

impl App {
    /// The refunds after this hold's refund with this index. It returns `enough` or more.
    pub async fn find_refunds(
        &self,
        sale: &SaleHandle,
        RefundFilter { with_resolved, text }: RefundFilter,
        after: Option<(HoldNumber, u32)>,
        enough: usize,
    ) -> Result<Vec<ListedRefund>, Error> {
        let (filter, mut found) = (OrderFilter { text, ..OrderFilter::default() }, Vec::new());
        let mut next = Some(after.map_or(HoldNumber(0), |(hold, _)| hold));
        while let Some(first) = next.filter(|_| found.len() < enough) {
            let mut holds =
                sale.read(move |sale, _| candidates(sale, first, with_resolved)).await?;
            next = holds.last().map(|hold| HoldNumber(hold.number.0 + 1));
            holds.retain(|hold| !hold.refunds.is_empty());
            let orders = holds.iter().zip(self.people().buyers(&holds).await?);
            for (hold, buyer) in
                orders.filter(|(hold, buyer)| filter.takes_details(sale.incarnation(), hold, buyer))
            {
                let wanted = hold.refunds.iter().filter(|refund| {
                    (with_resolved || !refund.resolved) && Some((refund.hold, refund.index)) > after
                });
                found.extend(
                    wanted.map(|refund| ListedRefund {
                        refund: Refund::new(self, sale, refund.clone()),
                        items: hold
                            .items
                            .iter()
                            .map(|(label, units)| (label.id.clone(), *units))
                            .collect(),
                        buyer: hold.buyer.map(|id| Buyer::new(id, buyer.clone())),
                    }),
                );
            }
        }
        Ok(found)
    }
}

/// The next holds that may have such a refund. Only open refunds have an index.
fn candidates(sale: &Sale, first: HoldNumber, with_resolved: bool) -> Vec<HoldView> {
    if with_resolved {
        return sale.holds_from(first).take(PAGE).collect();
    }
    let mut holds =
        Vec::from_iter(sale.open_refunds_from(first).take(PAGE).map(|refund| refund.hold));
    holds.dedup();
    holds.into_iter().filter_map(|hold| sale.hold(hold)).collect()
}
