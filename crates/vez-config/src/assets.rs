//! The shop's own files: images and fonts, and replacements for the pages' templates.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::Invalid;
use crate::folders::{decode, read_folder};

/// The file types that are served from `assets`. Others are ignored, so that naming the wrong
/// folder cannot publish a database or a key.
const ASSET_TYPES: [(&str, &str); 10] = [
    ("avif", "image/avif"),
    ("css", "text/css; charset=utf-8"),
    ("gif", "image/gif"),
    ("ico", "image/x-icon"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("webp", "image/webp"),
    ("woff2", "font/woff2"),
];

/// A file's media type and content.
pub(crate) type Asset = (&'static str, Arc<[u8]>);

pub(crate) fn read_assets(folder: &Path) -> Result<BTreeMap<String, Asset>, Invalid> {
    let media_type = |name: &str| {
        let (_, extension) = name.rsplit_once('.')?;
        ASSET_TYPES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(extension))
            .map(|&(_, media_type)| media_type)
    };
    let files = read_folder(folder, |name| media_type(name).is_some())
        .map_err(|cause| Invalid::new("assets", cause))?;
    Ok(files
        .into_iter()
        .filter_map(|(name, bytes)| {
            media_type(&name).map(|media_type| (name, (media_type, bytes.into())))
        })
        .collect())
}

pub(crate) fn read_templates(folder: &Path) -> Result<BTreeMap<String, String>, Invalid> {
    let is_template = |name: &str| {
        [".html", ".ftl", ".css", ".js", ".svg"].iter().any(|ending| name.ends_with(ending))
    };
    let files =
        read_folder(folder, is_template).map_err(|cause| Invalid::new("templates", cause))?;
    let decode = |(name, bytes): (String, Vec<u8>)| match decode(&bytes) {
        Ok(text) => Ok((name, text)),
        Err((_, invalid)) => Err(Invalid::new("templates", format!("{name}: {invalid}"))),
    };
    files.into_iter().map(decode).collect()
}
