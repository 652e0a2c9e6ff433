//! `vez reset-password`, and the link for the first owner.

use vez_app::App;
use vez_app::team::Links;

use crate::failure::Failure;
use crate::process::{self, print};
use crate::secret_key;
use crate::store::StoreFlag;

/// The stored value with the address that the server had at its last start.
const URL: &str = "public_url";

#[derive(clap::Args)]
#[command(
    after_help = "Run it where the server runs, with the same VEZ_SECRET_KEY if that is set. The server may keep running."
)]
pub struct Args {
    /// The address that the person signs in with. Without an owner yet, leave it out
    email: Option<String>,
    #[command(flatten)]
    store: StoreFlag,
}

pub fn run(Args { email, store }: Args) -> Result<(), Failure> {
    process::block_on(async {
        let opened = store.open_to_read().await?;
        let vault = secret_key::given()?
            .map_or_else(|| secret_key::beside(store.file().as_deref(), false), Ok)?;
        let path =
            Links::path_for(&opened, &vault, email.as_deref()).await.map_err(Failure::usage)?;
        let url = opened.value(URL).await.map_err(Failure::failed)?.unwrap_or_default();
        print(&format!(
            "This link sets a new password, and turns off the second factor. If the shop has no owner yet, it makes one.\nIt works once, within 24 hours:\n{}{path}",
            String::from_utf8_lossy(&url)
        ))
    })
}

/// A server that is run with `VEZ_ADMIN_KEY` may never have an owner, so its log gets only one link.
pub async fn offer_first_owner_link(app: &App, has_admin_key: bool) -> Result<(), Failure> {
    app.engine().store().set_value(URL, app.site().url().into()).await.map_err(Failure::failed)?;
    match app.first_owner_link().filter(|_| app.is_first_start() || !has_admin_key) {
        Some(link) => print(&format!(
            "# To become this shop's owner, open this link. It works once, within 24 hours:\n# {link}"
        )),
        None => Ok(()),
    }
}
