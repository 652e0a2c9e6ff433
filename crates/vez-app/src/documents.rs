//! Small records that belong to the whole store, such as the team. Each is one JSON value.

use std::sync::{Arc, RwLock};
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;
use vez_store::{Store, StoreError};

use crate::Error;

/// One document, with this node's copy of it. A missing document reads as `T::default()`.
pub struct Document<T> {
    store: Store,
    name: String,
    copy: RwLock<Arc<T>>,
    /// Held during a call to the store, so that many requests cause one call at a time.
    last_read: Mutex<LastRead>,
}

#[derive(Default)]
struct LastRead {
    bytes: Option<Vec<u8>>,
    /// When it began. `None` if a write may have happened since.
    at: Option<Instant>,
}

impl<T: Default + Serialize + DeserializeOwned> Document<T> {
    pub async fn open(store: &Store, name: impl Into<String>) -> Result<Self, Error> {
        let (store, name) = (store.clone(), name.into());
        let document = Self { store, name, copy: RwLock::default(), last_read: Mutex::default() };
        document.fresh().await?;
        Ok(document)
    }

    /// It may lack what another node has just changed.
    pub fn cached(&self) -> Arc<T> {
        self.copy.read().expect("no holder panics").clone()
    }

    /// It has every change that was stored before the call.
    pub async fn fresh(&self) -> Result<Arc<T>, Error> {
        let asked = Instant::now();
        let mut last = self.last_read.lock().await;
        if last.at.is_none_or(|at| at <= asked && self.store.is_shared()) {
            self.read(&mut last).await?;
        }
        Ok(self.cached())
    }

    /// Runs `change` again if another node has changed the document meanwhile.
    pub async fn change<R>(
        &self,
        mut change: impl FnMut(&mut T) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut last = self.last_read.lock().await;
        loop {
            self.read(&mut last).await?;
            let mut value = parse(last.bytes.as_deref())?;
            let (result, bytes) = (change(&mut value)?, to_json(&value));
            last.at = None;
            if self.store.swap_value(&self.name, last.bytes.as_deref(), &bytes).await? {
                *self.copy.write().expect("no holder panics") = Arc::new(value);
                *last = LastRead { bytes: Some(bytes), at: None };
                return Ok(result);
            }
        }
    }

    async fn read(&self, last: &mut LastRead) -> Result<(), Error> {
        let (at, bytes) = (Some(Instant::now()), self.store.value(&self.name).await?);
        if bytes != last.bytes {
            *self.copy.write().expect("no holder panics") = Arc::new(parse(bytes.as_deref())?);
        }
        *last = LastRead { bytes, at };
        Ok(())
    }
}

fn parse<T: Default + DeserializeOwned>(bytes: Option<&[u8]>) -> Result<T, Error> {
    bytes.map_or_else(|| Ok(T::default()), from_json)
}

pub(crate) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    Ok(serde_json::from_slice(bytes).map_err(StoreError::failed)?)
}

pub(crate) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("its keys are texts or numbers")
}
