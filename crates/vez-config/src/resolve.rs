//! From settings as written to settings with every default filled in, and back.

use crate::defences::{HealthSpec, IdentityKind};
use serde_json::Value;
use vez_core::limits::MAX_ITEMS;
use vez_core::{Brand, CheckoutSettings, ItemSettings, LineSettings, LobbyOrder, Settings, Span};

use crate::error::unknown;
use crate::spec::{BrandSpec, CheckoutSpec, ItemSpec, LineSpec, OnLapse, Order, Reveal, Switch};
use crate::values::{ChannelName, Color, Count, Duration, Image, ItemId, Pace, Text, Time, Zone};
use crate::{Config, Invalid, SaleId, SaleSpec};

impl Config {
    /// The settings of sale `id` from a JSON body, on top of the file's `defaults`.
    pub fn sale_from_json(&self, id: &str, mut json: Value) -> Result<Settings, Invalid> {
        read_as_yaml_would(&mut json);
        let spec = serde_path_to_error::deserialize(json)
            .map_err(|error| Invalid::from_serde(error.path(), &error.inner().to_string()))?;
        self.resolve(id, &spec)
    }

    pub(crate) fn resolve(&self, id: &str, spec: &SaleSpec) -> Result<Settings, Invalid> {
        let mut settings = self.defaults.clone();
        self.overlay(&mut settings, spec)?;
        if settings.title.is_empty() {
            settings.title = id.to_owned();
        }
        check_line(&settings)?;
        self.check_defences(&settings)?;
        Ok(settings)
    }

    /// Changes each setting that `spec` gives, and leaves the rest.
    pub(crate) fn overlay(&self, settings: &mut Settings, spec: &SaleSpec) -> Result<(), Invalid> {
        set(&mut settings.time_zone, spec.time_zone.as_ref().map(ToString::to_string));
        let zone = settings.zone();
        let time = |field: &str, time: Option<Time>| {
            time.map(|time| time.resolve(&zone).map_err(|cause| Invalid::new(field, cause)))
                .transpose()
        };
        set(&mut settings.title, spec.title.clone().map(|text| text.0));
        set_some(&mut settings.description, spec.description.clone().map(|text| text.0));
        set_some(&mut settings.image, self.image("image", spec.image.as_ref())?);
        set_some(&mut settings.alias, spec.alias.clone().map(|alias| alias.0));
        set_some(&mut settings.lobby_opens_at, time("lobby_opens_at", spec.lobby_opens_at)?);
        set_some(&mut settings.opens_at, time("opens_at", spec.opens_at)?);
        set_some(&mut settings.closes_at, time("closes_at", spec.closes_at)?);
        set_some(&mut settings.checkout_url, spec.checkout_url.as_ref().map(ToString::to_string));
        set(&mut settings.per_person, spec.per_person.map(|count| count.0));
        set(&mut settings.items, spec.items.as_deref().map(items).transpose()?);
        set(&mut settings.identity, spec.identity.as_deref().map(IdentityKind::settings));
        set_some(&mut settings.account_url, spec.account_url.as_ref().map(ToString::to_string));
        set(&mut settings.invite_only, spec.invite_only);
        match &spec.bots {
            Some(Switch::Enabled(enabled)) => settings.bots.enabled = *enabled,
            Some(Switch::Set(bots)) => bots.overlay(&mut settings.bots)?,
            None => {}
        }
        if let Some(brand) = &spec.brand {
            self.overlay_brand(&mut settings.brand, brand)?;
        }
        match &spec.line {
            Some(Switch::Enabled(enabled)) => settings.line.enabled = *enabled,
            Some(Switch::Set(line)) => overlay_line(&mut settings.line, line)?,
            None => {}
        }
        match &spec.waitlist {
            Some(Switch::Enabled(enabled)) => settings.waitlist.enabled = *enabled,
            Some(Switch::Set(waitlist)) => waitlist.overlay(&mut settings.waitlist)?,
            None => {}
        }
        set_some(
            &mut settings.notify,
            spec.notify.as_deref().map(|names| self.known_channels(names)).transpose()?,
        );
        set(&mut settings.retention, spec.retention.map(|duration| duration.0));
        if let Some(checkout) = &spec.checkout {
            overlay_checkout(&mut settings.checkout, checkout)?;
        }
        if settings.opens_at.zip(settings.closes_at).is_some_and(|(opens, closes)| closes <= opens)
        {
            return Err(Invalid::new("closes_at", "must be later than opens_at"));
        }
        Ok(())
    }

    fn known_channels(&self, names: &[ChannelName]) -> Result<Vec<String>, Invalid> {
        match names.iter().position(|name| !self.channels.contains_key(&name.0)) {
            Some(index) => {
                let known = Vec::from_iter(self.channels.keys().map(String::as_str));
                Err(Invalid::new(
                    format!("notify[{index}]"),
                    unknown("channel", &names[index].0, &known),
                ))
            }
            None => Ok(names.iter().map(ToString::to_string).collect()),
        }
    }

    fn overlay_brand(&self, brand: &mut Brand, spec: &BrandSpec) -> Result<(), Invalid> {
        set_some(&mut brand.name, spec.name.clone().map(|text| text.0));
        set_some(&mut brand.url, spec.url.as_ref().map(ToString::to_string));
        set_some(&mut brand.logo, self.image("brand.logo", spec.logo.as_ref())?);
        set_some(&mut brand.color, spec.color.map(|color| color.0));
        set_some(&mut brand.background, spec.background.map(|color| color.0));
        Ok(())
    }

    fn image(&self, field: &str, image: Option<&Image>) -> Result<Option<String>, Invalid> {
        match image.and_then(Image::asset) {
            Some(name) if !self.assets.contains_key(name) => Err(Invalid::new(
                field,
                format!("there is no file {name:?} in the folder that `assets` names"),
            )),
            _ => Ok(image.map(ToString::to_string)),
        }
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

fn overlay_line(line: &mut LineSettings, spec: &LineSpec) -> Result<(), Invalid> {
    line.enabled = true;
    set(
        &mut line.order,
        spec.order.map(|order| match order {
            Order::Draw => LobbyOrder::Draw,
            Order::Arrival => LobbyOrder::Arrival,
        }),
    );
    set(&mut line.renew, spec.renew);
    set_some(&mut line.health, spec.health.as_ref().map(HealthSpec::resolve).transpose()?);
    set(
        &mut line.reveal,
        spec.reveal.map(|reveal| match reveal {
            Reveal::Delay => vez_core::Reveal::Delay,
            Reveal::Turn => vez_core::Reveal::Turn,
        }),
    );
    set(&mut line.reveal_delay, spec.reveal_delay.map(|duration| duration.0));
    set(&mut line.admit_rate, spec.admit_rate.map(|pace| pace.0));
    set(&mut line.max_active, spec.max_active.map(|count| count.0));
    set(&mut line.choosers_per_unit, spec.choosers_per_unit.map(|count| count.0));
    set(&mut line.choose_time, above_zero("line.choose_time", spec.choose_time)?);
    set(&mut line.away_after, above_zero("line.away_after", spec.away_after)?);
    set(&mut line.place_ttl, above_zero("line.place_ttl", spec.place_ttl)?);
    set(
        &mut line.on_lapse,
        spec.on_lapse.map(|policy| match policy {
            OnLapse::Front => vez_core::OnLapse::Front,
            OnLapse::Back => vez_core::OnLapse::Back,
            OnLapse::Leave => vez_core::OnLapse::Leave,
        }),
    );
    Ok(())
}

fn overlay_checkout(checkout: &mut CheckoutSettings, spec: &CheckoutSpec) -> Result<(), Invalid> {
    set(&mut checkout.hold_time, above_zero("checkout.hold_time", spec.hold_time)?);
    set(&mut checkout.payment_time, spec.payment_time.map(|duration| duration.0));
    set(&mut checkout.max_payment_time, spec.max_payment_time.map(|duration| duration.0));
    set(&mut checkout.payment_grace, spec.payment_grace.map(|duration| duration.0));
    Ok(())
}

fn items(specs: &[ItemSpec]) -> Result<Vec<ItemSettings>, Invalid> {
    if specs.len() > MAX_ITEMS {
        return Err(Invalid::new("items", format!("a sale has at most {MAX_ITEMS} items")));
    }
    let item = |(index, spec): (usize, &ItemSpec)| {
        let (id, stock, sold) = (&spec.id.0, spec.stock.0, spec.sold.map_or(0, |count| count.0));
        if specs[..index].iter().any(|earlier| earlier.id == spec.id) {
            return Err(Invalid::new(
                format!("items[{index}].id"),
                format!("{id:?} is already the id of an earlier item"),
            ));
        }
        if sold > stock {
            return Err(Invalid::new(
                format!("items[{index}].sold"),
                format!("is more than the stock of {stock}, which includes sold units"),
            ));
        }
        Ok(ItemSettings {
            id: id.clone(),
            name: spec.name.as_ref().map_or(id, |name| &name.0).clone(),
            stock,
            sold,
        })
    };
    specs.iter().enumerate().map(item).collect()
}

pub(crate) fn above_zero(field: &str, duration: Option<Duration>) -> Result<Option<Span>, Invalid> {
    match duration {
        Some(Duration(Span::ZERO)) => Err(Invalid::new(field, "must be longer than 0s")),
        _ => Ok(duration.map(|duration| duration.0)),
    }
}

pub(crate) fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *setting = value;
    }
}

fn set_some<T>(setting: &mut Option<T>, given: Option<T>) {
    set(setting, given.map(Some));
}

/// Makes JSON mean what the same YAML does: a null is absent, and `"id": 42` is the text "42".
fn read_as_yaml_would(json: &mut Value) {
    match json {
        Value::Array(values) => values.iter_mut().for_each(read_as_yaml_would),
        Value::Object(fields) => fields.retain(|key, value| {
            if value.is_number()
                && matches!(key.as_str(), "id" | "alias" | "name" | "title" | "description")
            {
                *value = value.to_string().into();
            }
            read_as_yaml_would(value);
            !value.is_null()
        }),
        _ => {}
    }
}

impl From<Settings> for SaleSpec {
    fn from(settings: Settings) -> Self {
        let Settings {
            title,
            description,
            image,
            brand,
            opens_at,
            closes_at,
            checkout_url,
            per_person,
            items,
            line,
            checkout,
            waitlist,
            notify,
            time_zone,
            retention,
            lobby_opens_at,
            alias,
            identity,
            account_url,
            invite_only,
            bots,
        } = settings;
        let item = |ItemSettings { id, name, stock, sold }| ItemSpec {
            id: ItemId(id),
            name: Some(Text(name)),
            stock: Count(stock),
            sold: Some(Count(sold)),
        };
        Self {
            title: Some(Text(title)),
            description: description.map(Text),
            image: image.map(Image),
            brand: Some(BrandSpec {
                name: brand.name.map(Text),
                url: brand.url.and_then(|url| url.parse().ok()),
                logo: brand.logo.map(Image),
                color: brand.color.map(Color),
                background: brand.background.map(Color),
            }),
            opens_at: opens_at.map(Time::at),
            closes_at: closes_at.map(Time::at),
            checkout_url: checkout_url.and_then(|url| url.parse().ok()),
            per_person: Some(Count(per_person)),
            items: Some(items.into_iter().map(item).collect()),
            line: Some(Switch::new(line.enabled, line)),
            checkout: Some(CheckoutSpec {
                hold_time: Some(Duration(checkout.hold_time)),
                payment_time: Some(Duration(checkout.payment_time)),
                max_payment_time: Some(Duration(checkout.max_payment_time)),
                payment_grace: Some(Duration(checkout.payment_grace)),
            }),
            waitlist: Some(Switch::new(waitlist.enabled, waitlist)),
            notify: notify.map(|names| names.into_iter().map(ChannelName).collect()),
            time_zone: time_zone.parse::<Zone>().ok(),
            retention: Some(Duration(retention)),
            alias: alias.map(SaleId),
            lobby_opens_at: lobby_opens_at.map(Time::at),
            identity: Some(IdentityKind::list(identity)),
            account_url: account_url.and_then(|url| url.parse().ok()),
            invite_only: Some(invite_only),
            bots: Some(Switch::new(bots.enabled, bots)),
        }
    }
}

impl From<LineSettings> for LineSpec {
    fn from(line: LineSettings) -> Self {
        Self {
            order: Some(match line.order {
                LobbyOrder::Draw => Order::Draw,
                LobbyOrder::Arrival => Order::Arrival,
            }),
            renew: Some(line.renew),
            health: line.health.and_then(HealthSpec::of),
            reveal: Some(match line.reveal {
                vez_core::Reveal::Delay => Reveal::Delay,
                vez_core::Reveal::Turn => Reveal::Turn,
            }),
            reveal_delay: Some(Duration(line.reveal_delay)),
            admit_rate: Some(Pace(line.admit_rate)),
            max_active: Some(Count(line.max_active)),
            choosers_per_unit: Some(Count(line.choosers_per_unit)),
            choose_time: Some(Duration(line.choose_time)),
            away_after: Some(Duration(line.away_after)),
            place_ttl: Some(Duration(line.place_ttl)),
            on_lapse: Some(match line.on_lapse {
                vez_core::OnLapse::Front => OnLapse::Front,
                vez_core::OnLapse::Back => OnLapse::Back,
                vez_core::OnLapse::Leave => OnLapse::Leave,
            }),
        }
    }
}
