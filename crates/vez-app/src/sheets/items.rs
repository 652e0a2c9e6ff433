//! Matches a row to the sale's items.

use std::collections::HashMap;

use vez_core::RequestedItems;

use super::sheet::{Context, plain, quoted, without_zero_decimals};

/// How many of the sale's items a problem lists.
const MAX_LISTED: usize = 10;

pub(super) struct Items<'a> {
    context: &'a Context,
    /// Item ids, keyed by the [`plain`] form of each id and name.
    by_plain: HashMap<String, Vec<&'a str>>,
    /// For each item that was matched only by its variation, the product in that row.
    products: HashMap<&'a str, String>,
}

impl<'a> Items<'a> {
    pub fn new(context: &'a Context) -> Self {
        let mut by_plain: HashMap<String, Vec<&str>> = HashMap::new();
        for (id, name) in &context.items {
            for word in [plain(id), plain(name)].into_iter().filter(|word| !word.is_empty()) {
                let ids = by_plain.entry(word).or_default();
                ids.extend((!ids.contains(&id.as_str())).then_some(id.as_str()));
            }
        }
        Self { context, by_plain, products: HashMap::new() }
    }

    /// Reads the item and variation cells. Several wants are separated by `|`, best first.
    pub fn wants(
        &mut self,
        item: Option<&str>,
        variant: Option<&str>,
    ) -> Result<Vec<String>, String> {
        let ids = match (item, variant) {
            (Some(product), Some(variant)) => vec![self.variation(product, variant)?],
            (Some(text), None) | (None, Some(text)) => match self.find(text)? {
                Some(id) => vec![id],
                None => {
                    text.split('|').map(|text| self.one(text.trim())).collect::<Result<_, _>>()?
                }
            },
            (None, None) => {
                match (&self.context.default_item, &self.context.items[..]) {
                    (Some(id), _) | (None, [(id, _)]) => vec![id.as_str()],
                    (None, _) => return Err(
                        "the row names no item; fill it in, or give one for such rows with --item"
                            .to_owned(),
                    ),
                }
            }
        };
        Ok(ids.into_iter().map(str::to_owned).collect())
    }

    /// Reads `2 x full + 1 x half`, as an export writes a mix. `None` for any other text.
    pub fn mix(&self, text: &str) -> Option<RequestedItems> {
        let part = |part: &str| {
            let (quantity, item) = part.split_once(" x ")?;
            Some((self.find(item.trim()).ok()??.to_owned(), quantity.trim().parse().ok()?))
        };
        let parts = text.contains(" + ").then(|| text.split(" + "))?;
        let mix: RequestedItems = parts.clone().map(part).collect::<Option<_>>()?;
        Some(mix).filter(|mix| mix.len() == parts.count() && self.find(text) == Ok(None))
    }

    fn one(&mut self, text: &str) -> Result<&'a str, String> {
        match (self.find(text)?, text.rsplit_once(" – ")) {
            (Some(id), _) => Ok(id),
            (None, Some((product, variant))) => self.variation(product, variant),
            (None, None) => Err(self.unknown(text)),
        }
    }

    fn variation(&mut self, product: &str, variant: &str) -> Result<&'a str, String> {
        let whole = format!("{product} – {variant}");
        if let Some(id) = self.find(&whole)? {
            return Ok(id);
        }
        let id = self.find(variant)?.ok_or_else(|| self.unknown(&whole))?;
        match self.products.entry(id).or_insert_with(|| product.to_owned()) {
            first if plain(first) == plain(product) => Ok(id),
            first => Err(format!(
                "the products {} and {} would both be item {id:?}; import one product at a time",
                quoted(first),
                quoted(product)
            )),
        }
    }

    fn find(&self, text: &str) -> Result<Option<&'a str>, String> {
        if let Some((id, _)) = self.context.items.iter().find(|(id, _)| id == text) {
            return Ok(Some(id));
        }
        match self.by_plain.get(&plain(text)).filter(|_| !text.contains('|')).map(Vec::as_slice) {
            Some(&[id]) => Ok(Some(id)),
            Some(ids) => Err(format!(
                "{} could be any of the items {}; write the id",
                quoted(text),
                ids.join(", ")
            )),
            // A spreadsheet may write the size 42 as 42.0.
            None if without_zero_decimals(text) != text => self.find(without_zero_decimals(text)),
            None => Ok(None),
        }
    }

    fn unknown(&self, text: &str) -> String {
        let ids: Vec<&str> =
            self.context.items.iter().take(MAX_LISTED).map(|(id, _)| id.as_str()).collect();
        let more = if self.context.items.len() > MAX_LISTED { ", …" } else { "" };
        format!("the sale has no item {}; its items are {}{more}", quoted(text), ids.join(", "))
    }
}
