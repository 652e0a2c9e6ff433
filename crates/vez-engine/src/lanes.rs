//! Keeps the people whose turn it is apart from the crowd, so that they are not refused with it.

use std::sync::RwLock;

use vez_core::{BeingServed, Sale};

use crate::limiter::Limiter;

/// Each lane has a limiter of its own.
#[derive(Debug)]
pub(crate) struct Lanes {
    pub crowd: Limiter,
    being_served: Limiter,
    /// Kept up to date only while the crowd has to wait.
    served: RwLock<BeingServed>,
}

impl Lanes {
    pub fn new() -> Self {
        Self { crowd: Limiter::new(), being_served: Limiter::new(), served: RwLock::default() }
    }

    /// Call this after each step.
    pub fn update(&self, sale: &Sale) {
        if self.crowd.has_queue() {
            *self.served.write().expect("no holder panics") = sale.being_served();
        }
    }

    pub fn choose(&self, is_served: impl FnOnce(&BeingServed) -> bool) -> &Limiter {
        let goes_ahead =
            self.crowd.has_queue() && is_served(&self.served.read().expect("no holder panics"));
        if goes_ahead { &self.being_served } else { &self.crowd }
    }
}
