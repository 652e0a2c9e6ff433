//! A sample shop and a simulated crowd, for `vez demo`.
//!
//! This crate depends on no other part of Vez: it speaks HTTP, as your shop would. `shop.rs` is a
//! whole checkout integration, and is the example to copy.

mod client;
mod crowd;
mod pages;
mod sales;
mod shop;

use axum::Router;

use crate::client::Client;
pub use crate::client::Error;

/// The demo, aimed at one server.
#[derive(Clone, Debug)]
pub struct Demo {
    url: String,
    visitor: Client,
    shop: Client,
    operator: Client,
}

impl Demo {
    /// `url` is where both Vez and [`Self::shop`] are served, with no slash at the end.
    pub fn new(url: &str, shop_key: &str, admin_key: &str) -> Result<Self, Error> {
        let visitor = Client::new(url)?;
        Ok(Self {
            url: url.to_owned(),
            shop: visitor.with_key(shop_key),
            operator: visitor.with_key(admin_key),
            visitor,
        })
    }

    /// The shop's pages: `/`, and those under `/shop/`.
    pub fn shop(&self) -> Router {
        shop::router(self.shop.clone()).merge(pages::files())
    }

    pub async fn open_sales(&self) -> Result<(), Error> {
        sales::open(&self.operator, &self.url).await
    }

    /// Keeps a short line moving and the shelves filled, until it is dropped.
    pub async fn run_crowd(&self) {
        tokio::join!(crowd::run(&self.visitor, &self.shop), sales::keep_stocked(&self.operator));
    }
}
