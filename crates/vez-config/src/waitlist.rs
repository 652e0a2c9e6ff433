//! A sale's `waitlist` settings, as written and as the rules use them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vez_core::WaitlistSettings;
use vez_core::limits::MAX_MISSES;

use crate::Invalid;
use crate::resolve::{above_zero, set};
use crate::values::{Count, Duration, FixedRate, Hours};

/// Far past any count that would still mean something.
const MAX_COUNT: u32 = 1_000_000;

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "WaitlistSettings")]
pub(crate) struct WaitlistSpec {
    /// How long an offer lasts, from its delivery. Default: 15m.
    offer_time: Option<Duration>,
    /// The same, while someone waits in line or within two hours of `closes_at`. Default: 5m.
    short_offer_time: Option<Duration>,
    /// How fast offers go out. Default: 10/s.
    offer_rate: Option<FixedRate>,
    /// How fast accepts become holds. Default: 10/s.
    accept_rate: Option<FixedRate>,
    /// How often a party that does not fit is passed over before units are saved for it. Default: 3.
    max_skips: Option<Count<0, MAX_COUNT>>,
    /// The decline, missed offer or lapsed hold that ends an entry. Default: 2.
    max_misses: Option<Count<1, MAX_MISSES>>,
    /// Such as 22:00-08:00: offers made then start at the end. Default: none.
    quiet_hours: Option<Hours>,
    /// After the close, whether the shop can still hold free units (`door`). Default: stock.
    leftovers: Option<Leftovers>,
    /// Whether a visitor must confirm by a link before getting offers. Default: false.
    confirm: Option<bool>,
    /// With more no-shows than this, a person ranks behind everyone else. Default: 2.
    max_no_shows: Option<Count<0, MAX_COUNT>>,
    /// How long a no-show counts. Default: 180d.
    no_show_memory: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Leftovers {
    Stock,
    Door,
}

impl WaitlistSpec {
    pub fn overlay(&self, waitlist: &mut WaitlistSettings) -> Result<(), Invalid> {
        waitlist.enabled = true;
        set(&mut waitlist.offer_time, above_zero("waitlist.offer_time", self.offer_time)?);
        set(
            &mut waitlist.short_offer_time,
            above_zero("waitlist.short_offer_time", self.short_offer_time)?,
        );
        set(&mut waitlist.offer_rate, self.offer_rate.map(|rate| rate.0));
        set(&mut waitlist.accept_rate, self.accept_rate.map(|rate| rate.0));
        set(&mut waitlist.max_skips, self.max_skips.map(|count| count.0));
        set(&mut waitlist.max_misses, self.max_misses.map(|count| count.0));
        set(&mut waitlist.quiet_hours, self.quiet_hours.map(|hours| hours.0));
        set(
            &mut waitlist.leftovers,
            self.leftovers.map(|leftovers| match leftovers {
                Leftovers::Stock => vez_core::Leftovers::Stock,
                Leftovers::Door => vez_core::Leftovers::Door,
            }),
        );
        set(&mut waitlist.confirm, self.confirm);
        set(&mut waitlist.max_no_shows, self.max_no_shows.map(|count| count.0));
        set(&mut waitlist.no_show_memory, self.no_show_memory.map(|duration| duration.0));
        Ok(())
    }
}

impl From<WaitlistSettings> for WaitlistSpec {
    fn from(waitlist: WaitlistSettings) -> Self {
        Self {
            offer_time: Some(Duration(waitlist.offer_time)),
            short_offer_time: Some(Duration(waitlist.short_offer_time)),
            offer_rate: Some(FixedRate(waitlist.offer_rate)),
            accept_rate: Some(FixedRate(waitlist.accept_rate)),
            max_skips: Some(Count(waitlist.max_skips)),
            max_misses: Some(Count(waitlist.max_misses)),
            quiet_hours: Some(Hours(waitlist.quiet_hours)),
            leftovers: Some(match waitlist.leftovers {
                vez_core::Leftovers::Stock => Leftovers::Stock,
                vez_core::Leftovers::Door => Leftovers::Door,
            }),
            confirm: Some(waitlist.confirm),
            max_no_shows: Some(Count(waitlist.max_no_shows)),
            no_show_memory: Some(Duration(waitlist.no_show_memory)),
        }
    }
}
