//! Who passes the gate without a turn.

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::values::Network;
use crate::{Invalid, Secret};

/// Guesses of the staff key are not rate limited, so the key must be long.
const MIN_STAFF_KEY_CHARS: usize = 16;

/// Every request through the gate is compared with each rule.
const MAX_RULES: usize = 1_000;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "GateSettings", expecting = "keys such as bypass_paths")]
pub(crate) struct GateSpec {
    /// Paths that need no turn. One that ends in `*` stands for all paths that start that way. The
    /// query is ignored.
    bypass_paths: Option<Vec<String>>,
    /// Visitors from these networks need no turn. A proxy in `trusted_proxies` must name their
    /// address.
    bypass_networks: Option<Vec<Network>>,
    /// Whoever types this at `/s/{sale}/staff`, or sends it as the header `Vez-Staff-Key`, needs no
    /// turn. It has at least 16 characters.
    staff_key: Option<Secret>,
    /// With `open`, the gate lets everyone in while their sale is halted or its store is failing.
    /// Default: `closed`.
    fail: Option<Fail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Fail {
    Closed,
    Open,
}

#[derive(Clone, Debug)]
pub struct Gate {
    pub bypass_paths: Vec<String>,
    pub bypass_networks: Vec<IpNet>,
    pub staff_key: Option<Secret>,
    pub fails_open: bool,
}

impl GateSpec {
    pub fn resolve(self) -> Result<Gate, Invalid> {
        let bypass_paths = self.bypass_paths.unwrap_or_default();
        let is_path = |path: &String| {
            path.starts_with('/')
                && !path.strip_suffix('*').unwrap_or(path).contains(['*', '?', '#', ' '])
        };
        if let Some(index) = bypass_paths.iter().position(|path| !is_path(path)) {
            return Err(Invalid::new(
                format!("bypass_paths[{index}]"),
                "must be a path that starts with /, with no query, and * only at its end",
            ));
        }
        if bypass_paths.len() > MAX_RULES {
            return Err(Invalid::new("bypass_paths", format!("there can be at most {MAX_RULES}")));
        }
        if self.staff_key.as_ref().is_some_and(|key| key.len() < MIN_STAFF_KEY_CHARS) {
            return Err(Invalid::new(
                "staff_key",
                format!(
                    "must be at least {MIN_STAFF_KEY_CHARS} characters long, so that it cannot be guessed"
                ),
            ));
        }
        let bypass_networks = networks("bypass_networks", self.bypass_networks)?;
        Ok(Gate {
            bypass_paths,
            bypass_networks,
            staff_key: self.staff_key,
            fails_open: self.fail == Some(Fail::Open),
        })
    }
}

pub(crate) fn networks(field: &str, given: Option<Vec<Network>>) -> Result<Vec<IpNet>, Invalid> {
    let networks = Vec::from_iter(given.into_iter().flatten().map(|network| network.0));
    if networks.len() > MAX_RULES {
        return Err(Invalid::new(field, format!("there can be at most {MAX_RULES}")));
    }
    Ok(networks)
}
