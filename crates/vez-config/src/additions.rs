//! Settings from the dashboard, added to those of the file. Where both have one, the file wins.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;
use vez_contact::Country;

use crate::channels::{ChannelSpec, MAX_CHANNELS};
use crate::payments::MAX_METHODS;
use crate::resolve::merge;
use crate::values::{ChannelName, WebUrl, Zone};
use crate::{Config, Invalid, Language};

impl Config {
    /// Sets `public_url`, `locale`, `country` or `time_zone`, unless the file gives it.
    pub fn add_setting(&mut self, key: &str, text: &str) -> Result<(), Invalid> {
        if self.written_keys.contains(&key) {
            return Ok(());
        }
        let within = |invalid: Invalid| invalid.within(key);
        match key {
            "public_url" => {
                self.public_url = Some(read::<WebUrl>(text.into()).map_err(within)?.0);
                self.check_address()?;
            }
            "time_zone" => {
                self.defaults.time_zone = read::<Zone>(text.into()).map_err(within)?.to_string();
            }
            "locale" => self.locale = read::<Language>(text.into()).map_err(within)?,
            "country" => {
                let country = text.parse::<Country>();
                self.country = Some(country.map_err(|cause| Invalid::new(key, cause.0))?);
                self.paid_messages = self.written_paid_messages.clone().resolve(self.country)?;
                for paid in self.channels.values_mut().filter_map(|channel| channel.paid.as_mut()) {
                    *paid = self.paid_messages.clone();
                }
            }
            _ => return Err(Invalid::new(key, "is not a setting of the server")),
        }
        Ok(())
    }

    pub fn add_channel(&mut self, name: &str, json: Value) -> Result<(), Invalid> {
        require_room(name, self.channels.len(), MAX_CHANNELS)?;
        let spec: ChannelSpec = read(json)?;
        if spec.names_a_file() {
            return Err(Invalid::new(
                "fcm.service_account",
                "must be the content of the JSON file",
            ));
        }
        let channel = spec.resolve(Path::new(""), &self.paid_messages)?;
        self.channels.insert(name.to_owned(), channel);
        Ok(())
    }

    pub fn add_payment_method(&mut self, name: &str, json: Value) -> Result<(), Invalid> {
        require_room(name, self.payments.len(), MAX_METHODS)?;
        self.payments.insert(name.to_owned(), read(json)?);
        Ok(())
    }

    /// What the file says of this sale, its `defaults` included. `None` if it has no such sale.
    pub fn written_for(&self, id: &str) -> Option<Value> {
        let mut json = serde_json::json!({});
        for spec in [&self.written_defaults, self.written_sales.get(id)?].into_iter().flatten() {
            merge(&mut json, serde_json::json!(spec));
        }
        Some(json)
    }
}

fn require_room(name: &str, count: usize, limit: usize) -> Result<(), Invalid> {
    name.parse::<ChannelName>().map_err(|cause| Invalid::new("name", cause))?;
    if count >= limit {
        return Err(Invalid::new("name", format!("there can be at most {limit}")));
    }
    Ok(())
}

fn read<T: DeserializeOwned>(json: Value) -> Result<T, Invalid> {
    // The file reads `${NAME}` from the environment, which must stay hidden from a browser.
    if json.to_string().contains("${") {
        return Err(Invalid::new("", "a value must not have ${ in it"));
    }
    serde_path_to_error::deserialize(json)
        .map_err(|error| Invalid::from_serde(error.path(), &error.inner().to_string()))
}
