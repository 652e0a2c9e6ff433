//! QR codes, as SVG paths.

use std::fmt::Write;

use qrcodegen::{QrCode, QrCodeEcc};
use serde::Serialize;

#[derive(Default, Serialize)]
pub(crate) struct Qr {
    /// The dark modules.
    pub qr_path: String,
    /// The number of modules on each side. It is 0 if the text is too long for a code.
    pub qr_size: i32,
}

impl Qr {
    pub fn of(text: &str) -> Self {
        let Ok(code) = QrCode::encode_text(text, QrCodeEcc::Medium) else { return Self::default() };
        let mut qr = Self { qr_path: String::new(), qr_size: code.size() };
        for (x, y) in (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y))) {
            if code.get_module(x, y) {
                write!(qr.qr_path, "M{x} {y}h1v1h-1z").expect("writing to a string cannot fail");
            }
        }
        qr
    }
}
