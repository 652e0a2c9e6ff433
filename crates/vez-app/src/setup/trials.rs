//! Trying a channel or a payment method, and remembering how it went.

use vez_config::abridged;

use super::records::{Kind, Trial};
use crate::resources::Time;
use crate::{App, Error, Site};

impl App {
    /// Sends a trial message to `to`, or checks a payment method's credentials. No money moves.
    pub async fn try_connection(
        &self,
        kind: Kind,
        name: &str,
        to: Option<String>,
    ) -> Result<Trial, Error> {
        let site = self.fresh_site().await?;
        let (works, result, detail) = match kind {
            Kind::Channels => self.try_channel(&site, name, to).await?,
            Kind::Payments => {
                match site
                    .provider(name)
                    .ok_or_else(|| Error::not_found("payment method"))?
                    .test()
                    .await
                {
                    Ok(found) => (true, found, String::new()),
                    Err(error) => (false, error.cause, error.detail),
                }
            }
        };
        let trial =
            Trial { at: Time(self.engine().now()), works, result: abridged(result), detail: None };
        self.trials().change(|all| Ok(all.insert(kind.path(name), trial.clone()))).await?;
        Ok(Trial { detail: Some(abridged(detail)).filter(|detail| !detail.is_empty()), ..trial })
    }

    async fn try_channel(
        &self,
        site: &Site,
        name: &str,
        to: Option<String>,
    ) -> Result<(bool, String, String), Error> {
        let channel = site.channels().iter().find(|channel| channel.name() == name);
        let channel = channel.ok_or_else(|| Error::not_found("channel"))?;
        let to = to.or_else(|| channel.own_address());
        let message = site.test_message(channel, to.as_deref(), self.engine().now());
        let tried = channel.send(&message.map_err(|invalid| invalid.within("to"))?).await;
        Ok((tried.was_accepted(), tried.cause.to_owned(), tried.detail))
    }

    pub(super) async fn forget_trial(&self, kind: Kind, name: &str) -> Result<(), Error> {
        self.trials().change(|all| Ok(_ = all.remove(&kind.path(name)))).await
    }
}
