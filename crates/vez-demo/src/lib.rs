//! A sample shop and a simulated crowd, for `vez demo`.
//!
//! This crate depends on no other part of Vez: it speaks HTTP, as your shop would. `shop.rs` is a
//! whole checkout integration and `hooks.rs` takes webhooks; they are the examples to copy.

mod client;
mod crowd;
mod customers;
mod hooks;
mod pages;
mod products;
mod sales;
mod shop;

use axum::Router;

use crate::client::Client;
pub use crate::client::Error;
use crate::customers::Customers;

/// Replaces Vez's own `banner.html`, to lead from its pages to the demo's inbox.
pub const BANNER: &str = include_str!("../pages/banner.html");

/// The types of webhook that the shop shows in its inbox.
pub const WEBHOOK_TYPES: [&str; 9] = [
    "order.claimed",
    "order.confirmed",
    "order.refund",
    "entry.joined",
    "entry.link",
    "offer.made",
    "offer.reminder",
    "offer.missed",
    "hold.cancelled",
];

#[derive(Clone, Debug)]
pub struct Demo {
    url: String,
    visitor: Client,
    shop: Client,
    operator: Client,
    customers: Customers,
}

impl Demo {
    /// `url` is where both Vez and [`Self::shop`] are served, with no slash at the end.
    pub fn new(url: &str, shop_key: &str, admin_key: &str) -> Result<Self, Error> {
        let visitor = Client::new(url)?;
        Ok(Self {
            url: url.to_owned(),
            shop: visitor.with_key(shop_key),
            operator: visitor.with_key(admin_key),
            customers: Customers::new(visitor.with_key(shop_key)),
            visitor,
        })
    }

    /// The shop's pages: `/`, and those under `/shop/`. It takes webhooks at `/shop/hooks`.
    pub fn shop(&self, webhook_secret: &str, dashboard_url: String) -> Router {
        shop::router(self.shop.clone(), dashboard_url)
            .merge(hooks::router(webhook_secret, self.customers.clone()))
            .merge(pages::files())
    }

    pub async fn open_sales(&self) -> Result<(), Error> {
        sales::open(&self.operator, &self.url).await?;
        self.customers.buy_out().await
    }

    /// Keeps a short line moving and the items in stock, until the future is dropped.
    pub async fn run_crowd(&self) {
        tokio::join!(
            crowd::run(&self.visitor, &self.shop),
            sales::keep_stocked(&self.operator, &self.customers)
        );
    }
}
