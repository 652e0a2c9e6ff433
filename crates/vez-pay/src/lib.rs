//! The payment methods, behind one interface: [`Provider`].
//!
//! A provider only makes calls and translates their answers. `vez-core` decides what an answer
//! means for an order. To add a provider, write its file, and give it settings in `vez-config`.

mod api;
mod mercado_pago;
mod pix_key;
mod provider;
mod stripe;

use std::sync::Arc;

pub use provider::{Instructions, NewCharge, PayError, Provider, Reading, Refund, Webhook};
use vez_config::Invalid;
use vez_config::payments::PaymentMethod;

/// Fails if the method's settings cannot work.
pub fn provider(method: &PaymentMethod) -> Result<Arc<dyn Provider>, Invalid> {
    let within = |kind: &'static str| move |invalid: Invalid| invalid.within(kind);
    Ok(match method {
        PaymentMethod::PixKey(spec) => {
            Arc::new(pix_key::PixKey::new(spec).map_err(within("pix_key"))?)
        }
        PaymentMethod::MercadoPago(spec) => {
            Arc::new(mercado_pago::MercadoPago::new(spec).map_err(within("mercado_pago"))?)
        }
        PaymentMethod::Stripe(spec) => {
            Arc::new(stripe::Stripe::new(spec).map_err(within("stripe"))?)
        }
    })
}
