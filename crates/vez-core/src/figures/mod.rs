//! What an operator watches: counts, charts and alerts.

mod alerts;
mod apply;
mod durations;
mod history;
mod state;
mod view;

pub(crate) use apply::FiguresContext;
pub use durations::Spread;
pub use history::Sample;
pub use state::Counts;
pub(crate) use state::{Deliveries, Figures};
pub use view::{AlertView, Bottleneck, ChannelView, Metrics, Stats};
