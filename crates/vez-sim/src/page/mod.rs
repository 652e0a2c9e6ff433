//! A report as one HTML file with no scripts.

mod chart;
pub(crate) mod text;

pub use chart::{Chart, Series};
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

/// What is empty is left out.
#[derive(Debug, Default, Serialize)]
pub struct Page {
    /// What the report is of, such as "Rehearsal".
    pub kind: &'static str,
    pub title: String,
    pub summary: String,
    pub caveat: &'static str,
    pub figures: Vec<(&'static str, String)>,
    pub charts: Vec<Chart>,
    /// `None` if this kind of report gives none.
    pub advice: Option<Vec<String>>,
    pub assumptions: Vec<(&'static str, String)>,
}

impl Page {
    pub fn html(&self) -> String {
        let page = Environment::new().render_named_str(
            "page.html",
            include_str!("page.html"),
            Serde(self),
        );
        page.expect("the template fits the page")
    }
}
