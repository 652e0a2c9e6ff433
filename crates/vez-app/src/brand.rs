//! The shop's brand, as the templates get it.

use serde::Serialize;

use crate::Site;

const DEFAULT_COLOR: [u8; 3] = [0x1c, 0x19, 0x17];
const DEFAULT_BACKGROUND: [u8; 3] = [0xfa, 0xf7, 0xf2];
const WHITE: [u8; 3] = [0xff; 3];

/// Below this luminance, white text has more contrast than black (WCAG 2).
const DARK_BELOW: f64 = 0.179;

#[derive(Serialize)]
pub struct Brand {
    name: Option<String>,
    url: Option<String>,
    logo: Option<String>,
    pub color: String,
    pub on_color: String,
    background: String,
    dark: bool,
}

impl Brand {
    /// If the brand has no `url`, the link back to the shop is the visitor's `return_to`.
    pub fn new(site: &Site, brand: &vez_core::Brand, return_to: Option<&str>) -> Self {
        let background = brand.background.unwrap_or(DEFAULT_BACKGROUND);
        let color = brand.color.unwrap_or(if is_dark(background) { WHITE } else { DEFAULT_COLOR });
        Self {
            name: brand.name.clone(),
            url: brand.url.as_deref().or(return_to).map(str::to_owned),
            logo: brand.logo.as_deref().map(|logo| image_url(site, logo)),
            color: css(color),
            on_color: css(if is_dark(color) { WHITE } else { [0; 3] }),
            background: css(background),
            dark: is_dark(background),
        }
    }
}

/// A name without a slash is a file in `assets`. Anything else is already a URL.
pub fn image_url(site: &Site, image: &str) -> String {
    if image.contains('/') {
        return image.to_owned();
    }
    let name: String = url::form_urlencoded::byte_serialize(image.as_bytes()).collect();
    format!("{}/assets/{}", site.prefix(), name.replace('+', "%20"))
}

fn css(color: [u8; 3]) -> String {
    format!("#{}", hex::encode(color))
}

fn is_dark(color: [u8; 3]) -> bool {
    let [red, green, blue] = color.map(|channel| match f64::from(channel) / 255.0 {
        share @ ..=0.04045 => share / 12.92,
        share => ((share + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue < DARK_BELOW
}
