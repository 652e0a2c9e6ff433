//! Turns a sale as written into its settings: fills in the defaults, and checks the result.

use serde_json::Value;
use vez_core::{Medium, Price, Settings, Span, Topic, WaitlistSettings};

use crate::Config;
use crate::SaleSpec;
use crate::error::{Invalid, unknown};
use crate::hosted::check_hosting;
use crate::quotas::check_quotas;
use crate::values::Image;

/// The default `hold_time` in Vez's own checkout: enough to type an address on a phone.
const FORM_TIME: Span = Span::minutes(10);

/// The default `offer_time` in a raffle, whose winners have closed the page. It is shorter if
/// needed, so that unpaid units can go down the list this many times before the close.
const RAFFLE_OFFER_TIME: Span = Span::hours(24);
const RAFFLE_ROUNDS: u64 = 4;

/// The settings that [`Config::suited_defaults`] changes.
const DEPENDENT_DEFAULTS: [(&str, &str); 4] = [
    ("checkout", "hold_time"),
    ("waitlist", "short_offer_time"),
    ("waitlist", "confirm"),
    ("waitlist", "offer_time"),
];

impl Config {
    /// The settings of sale `id` from a JSON body, on top of the file's `defaults`.
    pub fn sale_from_json(&self, id: &str, mut json: Value) -> Result<Settings, Invalid> {
        read_as_yaml_would(&mut json);
        let spec = serde_path_to_error::deserialize(json)
            .map_err(|error| Invalid::from_serde(error.path(), &error.inner().to_string()))?;
        self.resolve(id, Some(spec))
    }

    pub(crate) fn resolve(&self, id: &str, spec: Option<SaleSpec>) -> Result<Settings, Invalid> {
        // Some defaults depend on other settings, so those are read first.
        let defaults = match self.overlay(self.defaults.clone(), spec.clone())? {
            sale if sale.is_hosted() => self.hosted_defaults(),
            sale => self.overlay(self.suited_defaults(&sale), self.written_defaults.clone())?,
        };
        let mut settings = self.overlay(defaults, spec)?;
        if settings.title.is_empty() {
            settings.title = id.to_owned();
        }
        check_hosting(&settings)?;
        check_line(&settings)?;
        check_quotas(&settings)?;
        self.check_raffle(&settings)?;
        self.check_money(&settings)?;
        self.check_defences(&settings)?;
        Ok(settings)
    }

    /// The settings as JSON, to be patched. A default that depends on other settings is left out, so
    /// that it follows them.
    pub fn sale_to_json(&self, id: &str, settings: &Settings) -> Value {
        let mut json = serde_json::json!(SaleSpec::from(settings));
        for (group, key) in DEPENDENT_DEFAULTS {
            let mut without = json.clone();
            without[group].as_object_mut().map(|group| group.remove(key));
            if self.sale_from_json(id, without.clone()).as_ref() == Ok(settings) {
                json = without;
            }
        }
        json
    }

    fn suited_defaults(&self, sale: &Settings) -> Settings {
        let mut defaults = self.defaults.clone();
        let is_free =
            sale.takes_payments() && sale.items.iter().all(|item| item.price == Some(Price(0)));
        if is_free || !self.ways_to_pay(sale).is_empty() {
            defaults.checkout.hold_time = FORM_TIME;
        }
        if let Some(draw_at) = sale.waitlist.draw_at {
            let round = sale.closes_at.map_or(RAFFLE_OFFER_TIME, |close| {
                Span::minutes(close.since(draw_at).0 / RAFFLE_ROUNDS / Span::minutes(1).0)
            });
            defaults.waitlist.offer_time =
                round.min(RAFFLE_OFFER_TIME).max(WaitlistSettings::default().offer_time);
            defaults.waitlist.short_offer_time = defaults.waitlist.offer_time;
            defaults.waitlist.confirm = true;
        }
        defaults
    }

    /// Changes each setting that `spec` gives. Runs only the checks that also apply to `defaults`.
    pub(crate) fn overlay(
        &self,
        mut settings: Settings,
        spec: Option<SaleSpec>,
    ) -> Result<Settings, Invalid> {
        spec.map_or(Ok(()), |spec| spec.overlay(&mut settings))?;
        self.check_image("image", settings.image.as_deref())?;
        self.check_image("brand.logo", settings.brand.logo.as_deref())?;
        self.check_channels(settings.notify.as_deref().unwrap_or_default())?;
        match settings.opens_at.zip(settings.closes_at) {
            Some((opens, closes)) if closes <= opens => {
                Err(Invalid::new("closes_at", "must be later than opens_at"))
            }
            _ => Ok(settings),
        }
    }

    fn check_image(&self, field: &str, image: Option<&str>) -> Result<(), Invalid> {
        match image {
            Some(name) if Image::is_asset(name) && !self.assets.contains_key(name) => {
                Err(Invalid::new(
                    field,
                    format!("there is no file {name:?} in the folder that `assets` names"),
                ))
            }
            _ => Ok(()),
        }
    }

    fn check_channels(&self, names: &[String]) -> Result<(), Invalid> {
        let Some(index) = names.iter().position(|name| !self.channels.contains_key(name)) else {
            return Ok(());
        };
        let known = Vec::from_iter(self.channels.keys().map(String::as_str));
        Err(Invalid::new(format!("notify[{index}]"), unknown("channel", &names[index], &known)))
    }

    /// Refuses a draw that would sell nothing.
    fn check_raffle(&self, sale: &Settings) -> Result<(), Invalid> {
        let Some(draw_at) = sale.waitlist.draw_at else { return Ok(()) };
        let carries = |topic| self.carrying(sale, topic).any(|medium| medium != Medium::Queue);
        let (field, cause) = match () {
            () if !sale.waitlist.enabled || sale.items.is_empty() => {
                ("draw_at", "needs items and the waitlist")
            }
            () if sale.line.enabled => {
                ("draw_at", "needs `line: false`. A line has its draw with lobby_opens_at")
            }
            () if sale.opens_at.is_some_and(|opens| draw_at <= opens) => {
                ("draw_at", "must be later than opens_at")
            }
            () if sale.closes_at.is_some_and(|closes| closes <= draw_at) => {
                ("draw_at", "must be earlier than closes_at, since the winners buy after it")
            }
            () if sale.waitlist.confirm
                && !(carries(Topic::EntryUnconfirmed) && carries(Topic::OfferMade)) =>
            {
                (
                    "confirm",
                    "needs a channel that carries entry.unconfirmed and offer.made. Add one under channels, or set it to false",
                )
            }
            () => return Ok(()),
        };
        Err(Invalid::new(field, cause).within("waitlist"))
    }

    /// Refuses a sale that nobody could join.
    fn check_defences(&self, sale: &Settings) -> Result<(), Invalid> {
        if sale.bots.asks() == Some(vez_core::Challenge::Turnstile) && self.turnstile.is_none() {
            return Err(Invalid::new(
                "bots.challenge",
                "needs `turnstile`, with its site_key and secret, at the top of the file",
            ));
        }
        let topic =
            if sale.line.enabled { Topic::PlaceUnverified } else { Topic::EntryUnconfirmed };
        let can_verify = self
            .carrying(sale, topic)
            .any(|medium| matches!(medium, Medium::Email | Medium::Webhook));
        if sale.identity.email && !can_verify {
            return Err(Invalid::new(
                "identity",
                format!(
                    "email needs an e-mail channel or a webhook that carries {}, for the link",
                    topic.name()
                ),
            ));
        }
        Ok(())
    }

    /// The kind of each channel that would carry this `topic` for the sale.
    pub(crate) fn carrying(&self, sale: &Settings, topic: Topic) -> impl Iterator<Item = Medium> {
        let carries = self.channels.iter().filter(move |(name, channel)| {
            sale.notify.as_ref().is_none_or(|names| names.contains(name))
                && channel.only.as_ref().is_none_or(|only| only.contains(&topic))
        });
        carries.map(|(_, channel)| channel.kind.medium())
    }
}

fn check_line(sale: &Settings) -> Result<(), Invalid> {
    let (field, cause) = match sale.lobby_opens_at {
        None if sale.items.is_empty() && !sale.line.enabled => {
            ("line", "a sale with no items is a plain waiting room, so it needs its line")
        }
        Some(_) if !sale.line.enabled => ("lobby_opens_at", "a lobby needs the line"),
        Some(lobby) if sale.opens_at.is_none_or(|opens| opens <= lobby) => {
            ("lobby_opens_at", "needs an opens_at that is later")
        }
        _ if sale.line.renew && !sale.items.is_empty() => (
            "line.renew",
            "is only for a plain waiting room; here a turn that never ended would keep its units",
        ),
        _ => return Ok(()),
    };
    Err(Invalid::new(field, cause))
}

/// Makes JSON behave like the same YAML: a null is absent, and `"id": 42` is the text "42".
fn read_as_yaml_would(json: &mut Value) {
    match json {
        Value::Array(values) => values.iter_mut().for_each(read_as_yaml_would),
        Value::Object(fields) => fields.retain(|key, value| {
            if value.is_number()
                && matches!(
                    key.as_str(),
                    "id" | "alias"
                        | "name"
                        | "title"
                        | "description"
                        | "price"
                        | "fee"
                        | "shipping"
                        | "label"
                )
            {
                *value = value.to_string().into();
            }
            let texts: Vec<&mut Value> = match (key.as_str(), &mut *value) {
                ("options" | "items", Value::Array(values)) => values.iter_mut().collect(),
                ("prices", Value::Object(prices)) => prices.values_mut().collect(),
                _ => Vec::new(),
            };
            texts
                .into_iter()
                .filter(|text| text.is_number())
                .for_each(|text| *text = text.to_string().into());
            read_as_yaml_would(value);
            !value.is_null()
        }),
        _ => {}
    }
}

/// JSON Merge Patch (RFC 7396).
pub fn merge(target: &mut Value, patch: Value) {
    let Value::Object(patch) = patch else { return *target = patch };
    if !target.is_object() {
        *target = Value::Object(serde_json::Map::new());
    }
    for (key, value) in patch {
        match (value, target.as_object_mut()) {
            (Value::Null, Some(target)) => drop(target.remove(&key)),
            (value, _) => merge(&mut target[&key], value),
        }
    }
}
