//! Uploaded pictures. They are in the store, so every node and every backup has them.

use bytes::Bytes;
use imagesize::ImageType;
use ring::digest::{SHA256, digest};
use tokio::sync::OnceCell;
use vez_core::{Moment, Span};

use super::records::Picture;
use crate::{App, Error};

const PREFIX: &str = "picture:";
pub const MAX_PICTURE_BYTES: usize = 2 << 20;
/// A node keeps each picture in memory once it has served it.
const MAX_TOTAL_BYTES: usize = 200 << 20;
const MAX_PICTURES: usize = 2_000;
/// A picture that nothing uses is kept for this long, since its form may still be open.
const KEPT_UNUSED: Span = Span::days(1);

impl App {
    /// Returns the path to give as a sale's `image` or `brand.logo`.
    pub async fn add_picture(&self, content: Bytes) -> Result<String, Error> {
        let extension = match imagesize::image_type(&content) {
            Ok(ImageType::Jpeg) => "jpeg",
            Ok(ImageType::Png) => "png",
            Ok(ImageType::Webp) => "webp",
            Ok(ImageType::Gif) => "gif",
            _ => {
                return Err(Error::invalid("", "the file is not a JPEG, PNG, WebP or GIF picture"));
            }
        };
        let name =
            format!("{}.{extension}", hex::encode(&digest(&SHA256, &content).as_ref()[..16]));
        let (store, now, used) =
            (self.engine().store(), self.engine().now(), self.pictures_in_use().await?);
        let unused = self.pictures().change(|all| {
            let picture =
                Picture { bytes: content.len(), added_at: now.0, content: OnceCell::new() };
            all.insert(name.clone(), picture);
            let is_unused = |name: &String, picture: &mut Picture| {
                Moment(picture.added_at) + KEPT_UNUSED < now
                    && used.as_ref().is_some_and(|used| !used.contains(name.as_str()))
            };
            let unused = Vec::from_iter(
                all.extract_if(.., is_unused).map(|(name, _)| format!("{PREFIX}{name}")),
            );
            if all.len() > MAX_PICTURES {
                return Err(Error::limit("the number of pictures", MAX_PICTURES));
            }
            if all.values().map(|picture| picture.bytes).sum::<usize>() > MAX_TOTAL_BYTES {
                return Err(Error::limit("the size of all pictures, in bytes,", MAX_TOTAL_BYTES));
            }
            Ok(unused)
        });
        let unused = unused.await?;
        store.set_value(&format!("{PREFIX}{name}"), content.to_vec()).await?;
        store.remove_values(&unused).await?;
        Ok(format!("{}/pictures/{name}", self.site().prefix()))
    }

    /// A crowd causes one read of the store, whether or not the picture exists.
    pub async fn picture(&self, name: &str) -> Result<Bytes, Error> {
        let mut all = self.pictures().cached();
        if !all.contains_key(name) {
            all = self.pictures().fresh().await?;
        }
        let missing = || Error::not_found("file");
        let content = all.get(name).ok_or_else(missing)?.content.get_or_try_init(async || {
            let stored = self.engine().store().value(&format!("{PREFIX}{name}")).await?;
            stored.map(Bytes::from).ok_or_else(missing)
        });
        content.await.cloned()
    }

    /// A text with every path that a sale, a draft or the shop names. `None` if a sale cannot say.
    async fn pictures_in_use(&self) -> Result<Option<String>, Error> {
        self.fresh_site().await?;
        self.engine().learn_of_new_sales().await?;
        let mut text = self.shop_brand().to_string();
        for draft in self.stored_drafts().await? {
            text.extend(
                [&draft.settings["image"], &draft.settings["brand"]].map(ToString::to_string),
            );
        }
        for sale in self.engine().sales() {
            let Ok(settings) = self.engine().settings_of(&sale) else { return Ok(None) };
            text.extend(settings.image.iter().chain(&settings.brand.logo).map(String::as_str));
        }
        Ok(Some(text))
    }
}
