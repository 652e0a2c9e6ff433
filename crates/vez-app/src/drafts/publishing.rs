//! Showing a draft with what it lacks, and making it a sale.

use serde::Serialize;
use utoipa::ToSchema;
use vez_config::SaleSpec;
use vez_core::{Actor, Settings, Span};
use vez_engine::SaleHandle;

use super::checklist::{Gap, gaps, missing_for, obstacles};
use super::draft::{Draft, id_taken};
use crate::{App, Error};

const PREVIEW_LASTS: Span = Span::days(1);

#[derive(Serialize, ToSchema)]
pub struct ShownDraft {
    #[serde(flatten)]
    draft: Draft,
    /// The settings with every default filled in. Null while they are not valid.
    #[schema(value_type = Option<Object>)]
    resolved: Option<SaleSpec>,
    /// It can be published once this is empty.
    missing: Vec<Gap>,
    warnings: Vec<Gap>,
    /// The visitor's page, for a day and for anyone who has this path. Null while `resolved` is.
    preview_url: Option<String>,
}

impl App {
    pub async fn show_draft(&self, draft: Draft) -> Result<ShownDraft, Error> {
        let (site, now) = (self.fresh_site().await?, self.engine().now());
        let mut missing = Vec::from_iter(missing_for(draft.kind, &draft.settings));
        let settings = site.config.sale_from_json(&draft.id, draft.settings.clone());
        let mut warnings = Vec::new();
        match &settings {
            Ok(sale) => {
                missing.extend(obstacles(&site.config, sale, now));
                warnings.extend(site.config.sale_warnings(sale, now).into_iter().map(Gap::from));
                warnings.extend(gaps([
                    ("invite_only", sale.invite_only, "nobody can join until you make invites"),
                    (
                        "opens_at",
                        sale.opens_at.is_none() && !sale.is_hosted(),
                        "is not set, so the sale opens as soon as it is published",
                    ),
                ]));
            }
            // Without items, the cause would be about a waiting room.
            Err(invalid)
                if invalid.field == "line" && missing.iter().any(|gap| gap.field == "items") => {}
            Err(invalid) => missing.push(invalid.clone().into()),
        }
        // Until it has items, its warnings would be about a waiting room.
        warnings.retain(|_| missing.iter().all(|gap| gap.field != "items"));
        warnings.retain(|warning| missing.iter().all(|gap| gap.field != warning.field));
        let token = self.tokens().link_token(draft.id.as_bytes(), now + PREVIEW_LASTS);
        Ok(ShownDraft {
            preview_url: settings.is_ok().then(|| format!("{}/preview/{token}", site.prefix())),
            resolved: settings.as_ref().ok().map(SaleSpec::from),
            draft,
            missing,
            warnings,
        })
    }

    pub async fn publish_draft(&self, id: &str, actor: Actor) -> Result<SaleHandle, Error> {
        let shown = self.show_draft(self.stored_draft(id).await?).await?;
        if let Some(Gap { field, cause }) = shown.missing.into_iter().next() {
            return Err(Error::invalid(&field, cause));
        }
        let settings = self.site().config.sale_from_json(id, shown.draft.settings)?;
        let sale =
            self.engine().put_new(id.to_owned(), settings, actor).await?.ok_or_else(id_taken)?;
        self.remove_draft(id).await?;
        Ok(sale)
    }

    pub async fn settings_of_draft(&self, id: &str) -> Result<Settings, Error> {
        let draft = self.stored_draft(id).await?;
        Ok(self.fresh_site().await?.config.sale_from_json(id, draft.settings)?)
    }

    /// The id of the draft that a preview's token is for.
    pub fn previewed_draft(&self, token: &str) -> Option<String> {
        String::from_utf8(self.tokens().read_link_token(token, self.engine().now())?).ok()
    }
}
