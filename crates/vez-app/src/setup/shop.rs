//! The shop's own details, which new sales start from.

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;
use vez_config::{Invalid, SaleSpec};
use vez_core::Currency;

use super::records::{Kind, ShopSettings};
use crate::{App, Error};

#[derive(Serialize, ToSchema)]
pub struct Shop {
    /// As saved in the dashboard.
    settings: ShopSettings,
    /// What applies, whether it comes from there, from the file, or from a default.
    in_force: ShopSettings,
    /// The keys that the file or a flag gives. The dashboard cannot change those.
    from_file: Vec<&'static str>,
    /// What a new sale has for each setting that it leaves out.
    #[schema(value_type = Object)]
    defaults: SaleSpec,
    /// The names of the channels in use, as for `payments`.
    channels: Vec<String>,
    payments: Vec<String>,
    /// The currencies that the payment methods take. Empty if there is no method, or any will do.
    currencies: Vec<&'static str>,
    /// The channels and payment methods that are saved, and not in use.
    problems: Vec<String>,
    /// False on a shared store without `VEZ_SECRET_KEY`.
    can_keep_secrets: bool,
}

impl App {
    pub async fn shop(&self) -> Result<Shop, Error> {
        let (site, sources) = (self.fresh_site().await?, self.setup().sources().clone());
        let (config, settings) = (&site.config, sources.stored.shop.clone());
        let [channels, payments] =
            Kind::ALL.map(|kind| kind.names_in(config).into_iter().cloned().collect());
        let is_taken = |currency: &Currency| {
            config.payments.values().any(|method| !method.ways(*currency).is_empty())
        };
        let mut currencies = Vec::from_iter(
            Currency::CODES
                .into_iter()
                .filter_map(Currency::from_code)
                .filter(is_taken)
                .map(Currency::code),
        );
        currencies.sort_by_key(|&code| code != Currency::BRL.code());
        Ok(Shop {
            currencies: if currencies.len() < Currency::CODES.len() {
                currencies
            } else {
                Vec::new()
            },
            in_force: ShopSettings {
                time_zone: Some(config.defaults().time_zone.clone()),
                locale: Some(config.locale.code().to_owned()),
                country: config.country.map(|country| country.code().to_owned()),
                public_url: Some(site.url().to_owned()),
                ..settings.clone()
            },
            settings,
            from_file: config.written_keys.clone(),
            defaults: SaleSpec::from(config.defaults()),
            channels,
            payments,
            problems: sources.problems.into_keys().collect(),
            can_keep_secrets: self.setup().vault.has_key(),
        })
    }

    pub async fn put_shop(&self, settings: ShopSettings) -> Result<Shop, Error> {
        let mut config = self.setup().sources().file.config.clone();
        // A value that the file overrides is checked too, since the file may drop it.
        config.written_keys.clear();
        settings.add_to(&mut config)?;
        let sample = json!({ "brand": brand_of(&settings), "line": {}, "items": [] });
        if let Err(Invalid { field, cause }) = config.sale_from_json("shop", sample)
            && let Some(field) = field.strip_prefix("brand.")
        {
            return Err(Error::invalid(field, cause));
        }
        self.change_setup(|stored| Ok(std::mem::replace(&mut stored.shop, settings.clone())))
            .await?;
        self.shop().await
    }

    /// The shop's name, logo and colour, as a sale's `brand`.
    pub(crate) fn shop_brand(&self) -> Value {
        brand_of(&self.setup().document.cached().shop)
    }
}

fn brand_of(ShopSettings { name, logo, color, .. }: &ShopSettings) -> Value {
    json!({ "name": name, "logo": logo, "color": color })
}
