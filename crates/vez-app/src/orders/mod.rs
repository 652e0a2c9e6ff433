//! Vez's own checkout, and the operator's list of orders. An order is a hold that someone has
//! started to pay for.

mod charges;
mod codes;
mod export;
mod form;
mod listing;
mod marking;
mod paying;
mod refunds;
mod sealing;
mod statement;
mod watcher;

pub use codes::order_code;
pub use form::{AddressDetails, OrderDetails};
pub(crate) use listing::PAGE;
pub use listing::{OrderFilter, OrderState};
pub use marking::{Mark, MarkResult};
pub use refunds::{ListedRefund, RefundFilter};
pub use statement::StatementReport;
pub use vez_pay::{Instructions, Webhook};
