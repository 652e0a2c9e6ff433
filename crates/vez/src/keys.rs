//! The admin and shop keys: from the environment, or generated at the first start and shown once.

use std::env::{self, VarError};

use vez_app::{ApiKeys, KeyDigest};
use vez_engine::random_bytes;
use vez_store::Store;

use crate::failure::Failure;
use crate::process::print;

/// The shop's key is never made to wait, so only its length stops guesses at it.
const MIN_LENGTH: usize = 16;

/// Where a key comes from: its variable, and the name of its digest in the store.
struct Role {
    variable: &'static str,
    stored_as: &'static str,
}

const ADMIN: Role = Role { variable: "VEZ_ADMIN_KEY", stored_as: "admin_key" };
const SHOP: Role = Role { variable: "VEZ_SHOP_KEY", stored_as: "shop_key" };

pub struct GivenKeys {
    admin: Option<KeyDigest>,
    shop: Option<KeyDigest>,
}

impl GivenKeys {
    pub fn has_admin_key(&self) -> bool {
        self.admin.is_some()
    }

    pub fn read() -> Result<Self, Failure> {
        let (admin, shop) = (ADMIN.given()?, SHOP.given()?);
        if admin.is_some() && admin == shop {
            return Err(Failure::usage(
                "VEZ_SHOP_KEY must differ from VEZ_ADMIN_KEY, or the shop could do all that the operator can",
            ));
        }
        Ok(Self { admin, shop })
    }

    /// A given key revokes the generated one, since the operator may be replacing a leaked key.
    pub async fn or_generated(self, store: &Store) -> Result<ApiKeys, Failure> {
        Ok(ApiKeys {
            admin: ADMIN.or_generated(self.admin, store).await?,
            shop: SHOP.or_generated(self.shop, store).await?,
        })
    }
}

impl Role {
    fn given(&self) -> Result<Option<KeyDigest>, Failure> {
        match env::var(self.variable) {
            Err(VarError::NotPresent) => Ok(None),
            Ok(key) if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                if key.len() < MIN_LENGTH {
                    return Err(Failure::usage(format!(
                        "{} has under {MIN_LENGTH} characters, so it can be guessed; use a longer one, such as from `openssl rand -hex 24`, or unset it to have one generated",
                        self.variable
                    )));
                }
                Ok(Some(KeyDigest::of(&key)))
            }
            _ => Err(Failure::usage(format!(
                "{} must be printable ASCII with no spaces; unset it to have one generated",
                self.variable
            ))),
        }
    }

    async fn or_generated(
        &self,
        given: Option<KeyDigest>,
        store: &Store,
    ) -> Result<KeyDigest, Failure> {
        if let Some(given) = given {
            return store
                .set_value(self.stored_as, Vec::new())
                .await
                .map(|()| given)
                .map_err(Failure::failed);
        }
        let stored = store.value(self.stored_as).await.map_err(Failure::failed)?;
        if let Some(digest) = stored.and_then(|digest| digest.try_into().ok()) {
            return Ok(KeyDigest(digest));
        }
        let key = generate();
        // Shown before it is stored: a key that nobody saw would lock the operator out.
        print(&format!(
            "# Generated now, and shown only this once. To use another, set the variable.\n{}={key}",
            self.variable
        ))?;
        store
            .set_value(self.stored_as, KeyDigest::of(&key).0.to_vec())
            .await
            .map_err(Failure::failed)?;
        Ok(KeyDigest::of(&key))
    }
}

pub fn generate() -> String {
    hex::encode(random_bytes::<24>())
}
