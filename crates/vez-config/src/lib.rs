//! Settings as people write them, in `vez.yaml` or to the API, and how they become the settings
//! that the rules use. Every error names its field and its cause.

mod additions;
mod advice;
mod assets;
pub mod channels;
mod config;
mod error;
mod folders;
mod gate;
mod hosted;
mod paid_messages;
pub mod payments;
mod prices;
mod quotas;
mod resolve;
mod sale;
mod turnstile;
mod values;

mod yaml;

pub use advice::Warning;
pub use config::Config;
pub use error::{ConfigError, Invalid, abridged};
pub use gate::Gate;
pub use paid_messages::PaidMessages;
pub use resolve::merge;
pub use sale::SaleSpec;
pub use turnstile::Turnstile;
pub use values::{Language, SaleId, Secret, TopicName, parse_duration, parse_rate};

/// The file that `vez init` writes.
pub const STARTER: &str = include_str!("starter.yaml");

/// The JSON Schema of the configuration file.
pub fn schema() -> String {
    let schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<config::FileSpec>();
    serde_json::to_string_pretty(&schema).expect("a schema is JSON") + "\n"
}

/// The schemas of a sale's settings by name, as the components of an OpenAPI document.
pub fn openapi_schemas() -> serde_json::Map<String, serde_json::Value> {
    let settings = schemars::generate::SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    generator.subschema_for::<SaleSpec>();
    generator.take_definitions(true)
}
