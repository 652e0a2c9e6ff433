//! Warnings about values that are allowed, but likely to cause problems during a sale.

use crate::payments::PaymentMethod;
use vez_core::{Challenge, LobbyOrder, Medium, Moment, Settings, Span, Topic, Way};

use crate::{Config, Invalid, Turnstile};

/// A risky field, and what may go wrong.
pub type Warning = Invalid;

impl Config {
    pub fn warnings(&self, now: Moment) -> Vec<Warning> {
        let is_local =
            |url: &url::Url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let insecure =
            self.public_url.as_ref().is_some_and(|url| url.scheme() == "http" && !is_local(url));
        let mut warnings = Vec::from_iter(insecure.then(|| {
            Warning::new(
                "public_url",
                "without https, anyone on a visitor's network can take their place",
            )
        }));
        let pays = self.channels.values().any(|channel| channel.paid.is_some());
        if pays && self.country.is_none() && self.paid_messages.countries.is_none() {
            warnings
                .push(Warning::new("country", "is not set, so paid messages go to every country"));
        }
        if self.turnstile.as_ref().is_some_and(Turnstile::is_for_tests) {
            warnings.push(Warning::new(
                "turnstile",
                "has one of Cloudflare's test keys, which stop no bot",
            ));
        }
        for (id, sale) in &self.sales {
            let risks = self.sale_warnings(sale, now).into_iter();
            warnings.extend(risks.map(|warning| warning.within(&format!("sales.{id}"))));
        }
        warnings
    }

    pub fn sale_warnings(&self, sale: &Settings, now: Moment) -> Vec<Warning> {
        // Under a path prefix, Vez shares its origin with the shop.
        let no_origins = self.allowed_origins.is_empty()
            && self.public_url.as_ref().is_none_or(|url| url.path() == "/");
        risks(sale, now, no_origins, !self.ways_to_pay(sale).is_empty())
            .into_iter()
            .chain(self.waitlist_risks(sale))
            .chain(self.defence_risks(sale))
            .chain(self.payment_risks(sale))
            .filter(|&(_, applies, _)| applies)
            .map(|(field, _, cause)| Warning::new(field, cause))
            .collect()
    }

    fn payment_risks(&self, sale: &Settings) -> [(&'static str, bool, &'static str); 3] {
        let ways = self.ways_to_pay(sale);
        let is_sample = |&(name, _): &(&str, Way)| matches!(&self.payments[name], PaymentMethod::PixKey(pix) if pix.key.ends_with(".example"));
        [
            (
                "payments",
                ways.iter().any(is_sample),
                "the Pix key is the sample one, so nobody can pay; put yours under `payments`",
            ),
            (
                "payments",
                !ways.is_empty()
                    && self
                        .carrying(sale, Topic::OrderConfirmed)
                        .all(|medium| !matches!(medium, Medium::Email | Medium::Webhook)),
                "no e-mail channel carries order.confirmed, so buyers have only the order's page; add one under channels",
            ),
            (
                "payments",
                ways.iter().any(|&(_, way)| way != Way::PixKey) && self.public_url.is_none(),
                "public_url is not set, so a provider's page sends buyers back to the listen address",
            ),
        ]
    }

    fn defence_risks(&self, sale: &Settings) -> [(&'static str, bool, &'static str); 3] {
        let has_a_barrier = sale.identity.account
            || sale.identity.email
            || (sale.invite_only && !sale.identity.cpf);
        let draws = sale.lobby_opens_at.is_some() && sale.line.order == LobbyOrder::Draw;
        [
            (
                "bots",
                sale.bots.enabled
                    && self.public_url.is_some()
                    && self.trusted_proxies.is_empty()
                    && !self.serves_https,
                "trusted_proxies is not set, so behind a proxy all visitors count as one network",
            ),
            (
                "identity",
                draws
                    && !has_a_barrier
                    && sale.bots.asks().is_none_or(|challenge| challenge == Challenge::Form),
                "nothing makes a second place cost anything, so a script can hold most of the draw's lots",
            ),
            (
                "account_url",
                sale.identity.account && sale.account_url.is_none(),
                "is not set, so the page cannot send a visitor to sign in",
            ),
        ]
    }

    fn waitlist_risks(&self, sale: &Settings) -> [(&'static str, bool, &'static str); 8] {
        let (waitlist, has_one) = (&sale.waitlist, sale.waitlist.enabled && !sale.items.is_empty());
        let carries = |topic| self.carrying(sale, topic).next().is_some();
        [
            (
                "waitlist",
                has_one && !sale.is_hosted() && !carries(Topic::OfferMade),
                "no channel carries its offers, so people see one only if their page is open; add one under channels",
            ),
            (
                "waitlist",
                has_one && carries(Topic::OfferMade) && self.public_url.is_none(),
                "public_url is not set, so the links in its messages lead to the listen address",
            ),
            (
                "waitlist",
                sale.is_hosted()
                    && self
                        .carrying(sale, Topic::OfferMade)
                        .all(|medium| matches!(medium, Medium::Email | Medium::Queue)),
                "no SMS, WhatsApp or push channel can tell guests that it is their turn, so the host must call each party",
            ),
            (
                "retention",
                !sale.items.is_empty() && !sale.is_hosted() && sale.retention < Span::days(30),
                "under 30d, buyers' details are erased soon, and a late payment may find its sale gone",
            ),
            (
                "waitlist.confirm",
                waitlist.draw_at.is_some()
                    && !waitlist.confirm
                    && !sale.identity.email
                    && !sale.identity.account,
                "is off, so one person can enter the draw under many made-up addresses",
            ),
            (
                "waitlist.draw_at",
                waitlist.draw_at.is_some()
                    && carries(Topic::OfferMade)
                    && !carries(Topic::EntryDrawn),
                "no channel carries entry.drawn, so those who are not drawn hear nothing",
            ),
            (
                "waitlist.confirm",
                has_one && waitlist.confirm && !carries(Topic::EntryUnconfirmed),
                "no channel carries entry.unconfirmed, so nobody is asked to confirm",
            ),
            (
                "waitlist.offer_time",
                has_one && waitlist.offer_time.min(waitlist.short_offer_time) < Span::minutes(3),
                "under 3m, many offers end before their message is read",
            ),
        ]
    }
}

/// Each risk's field, whether it applies, and its cause.
fn risks(
    sale: &Settings,
    now: Moment,
    no_origins: bool,
    takes_payments: bool,
) -> [(&'static str, bool, &'static str); 14] {
    let (line, checkout, sells) = (&sale.line, &sale.checkout, !sale.items.is_empty());
    let no_checkout = line.enabled && sale.checkout_url.is_none() && !takes_payments;
    [
        (
            "checkout_url",
            no_checkout && sells,
            "is not set, and the sale has no prices or no method under `payments`, so buyers are only shown their hold's code",
        ),
        (
            "checkout_url",
            no_checkout && !sells && no_origins,
            "is not set, nor is allowed_origins, so this waiting room leads nowhere",
        ),
        (
            "closes_at",
            sale.closes_at.is_some_and(|at| at <= now),
            "has passed, so the sale is closed",
        ),
        (
            "waitlist.draw_at",
            sale.waitlist.draw_at.is_some_and(|at| at <= now),
            "has passed, so those who enter now are served in order of arrival",
        ),
        (
            "quotas",
            sale.quotas.iter().any(|quota| vez_core::capacity(quota) < quota.size),
            "a quota's lots add up to less than its size, so the rest is never sold; leave out the last lot's size",
        ),
        (
            "items",
            sells
                && !sale.waitlist.enabled
                && sale.items.iter().all(|item| Some(item.sold) == item.stock),
            "no unit is left to sell",
        ),
        (
            "line.choosers_per_unit",
            line.choosers_per_unit > 1,
            "above 1, choosers without wants race for the same units",
        ),
        (
            "line.choose_time",
            line.choose_time < Span::seconds(90),
            "a hidden tab asks once a minute, so under 90s it can miss its turn",
        ),
        (
            "line.away_after",
            line.away_after < Span::minutes(2),
            "a hidden tab asks once a minute, so under 2m it can be passed over",
        ),
        (
            "line.place_ttl",
            line.place_ttl < Span::minutes(10),
            "under 10m, a phone that sleeps loses its place",
        ),
        (
            "checkout.hold_time",
            checkout.hold_time < Span::seconds(45),
            "under 45s, many buyers will not reach the payment",
        ),
        (
            "checkout.hold_time",
            checkout.hold_time > Span::minutes(15),
            "every abandoned checkout keeps its units this long; let start-payment extend the hold instead",
        ),
        (
            "checkout.payment_time",
            checkout.payment_time > checkout.max_payment_time,
            "is cut short by max_payment_time",
        ),
        (
            "checkout.max_payment_time",
            checkout.max_payment_time < Span::minutes(30),
            "Pix charges often last 30m; those paid after the hold lapses may need refunds",
        ),
    ]
}
