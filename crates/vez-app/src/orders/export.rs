//! Exporting a sale's orders as a spreadsheet to ship from.

use futures_util::{Stream, StreamExt, stream};
use vez_config::Language;
use vez_contact::Person;
use vez_core::{Action, Amount, Command, HoldNumber, HoldView, OrderView, Refusal, Settings};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use super::form::cep;
use super::{OrderFilter, OrderState, order_code};
use crate::App;
use crate::resources::method_of;
use crate::sheets::{Export, guarded};

/// One column for each of the sale's questions comes after these.
const HEADER: [&str; 24] = [
    "code",
    "state",
    "paid_at",
    "name",
    "email",
    "phone",
    "cpf",
    "items",
    "quantity",
    "postal_code",
    "street",
    "number",
    "complement",
    "district",
    "city",
    "region",
    "total",
    "refunded",
    "currency",
    "method",
    "payment",
    "account",
    "other_answers",
    "prices",
];

impl App {
    /// Streams the file, a page at a time.
    pub async fn export_orders(
        &self,
        sale: SaleHandle,
        filter: OrderFilter,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, EngineError>> + use<>, EngineError> {
        match sale
            .run(Command::Note { action: Action::OrdersExported, hold: None }, None, |_, _, _| ())
            .await
        {
            Ok(()) | Err(EngineError::Refused(Refusal::NotUpgraded)) => {}
            Err(error) => return Err(error),
        }
        let (app, settings) = (self.clone(), self.engine().settings_of(&sale)?);
        let export = Export::new(self.site().config.locale != Language::English, settings.zone());
        let labels =
            settings.checkout.questions.iter().map(|question| guarded(question.label.clone()));
        let header =
            export.header_of(HEADER.map(str::to_owned).into_iter().chain(labels).collect());
        let pages = stream::try_unfold(Some(HoldNumber(0)), move |first| {
            let (app, sale, filter, settings, export) =
                (app.clone(), sale.clone(), filter.clone(), settings.clone(), export.clone());
            async move {
                let Some(first) = first else { return Ok(None) };
                let (orders, next) = app.find_orders(&sale, &filter, first, 1).await?;
                let rows = orders
                    .into_iter()
                    .map(|(hold, buyer)| row(&export, sale.incarnation(), &settings, &hold, buyer));
                Ok(Some((export.write(rows), next)))
            }
        });
        Ok(stream::iter([Ok(header)]).chain(pages))
    }
}

/// The items are those that are still to be shipped.
fn row(
    export: &Export,
    sale: Incarnation,
    settings: &Settings,
    hold: &HoldView,
    buyer: Person,
) -> Vec<String> {
    let (items, order) = (hold.remaining(), hold.order.as_deref());
    let names = Vec::from_iter(
        items.iter().map(|(label, quantity)| format!("{quantity} x {}", label.name)),
    );
    let text = |text: Option<String>| text.map(guarded).unwrap_or_default();
    let money = |amount: &dyn Fn(&OrderView) -> Amount| {
        order.map(|order| export.money(order.currency, amount(order))).unwrap_or_default()
    };
    let state = serde_json::json!(OrderState::of(hold));
    let (address, mut answers) =
        (buyer.address.unwrap_or_default(), buyer.answers.unwrap_or_default());
    let answer = |label: &String| {
        answers.extract_if(.., |(asked, _)| asked == label).next().map(|(_, answer)| answer)
    };
    let asked = Vec::from_iter(
        settings.checkout.questions.iter().map(|question| &question.label).map(answer).map(text),
    );
    let others =
        Vec::from_iter(answers.into_iter().map(|(label, answer)| format!("{label}: {answer}")));
    let cells: [String; HEADER.len()] = [
        guarded(order_code(sale, hold.number)),
        state.as_str().unwrap_or_default().to_owned(),
        hold.sold_at.map(|at| export.local_time(at)).unwrap_or_default(),
        text(buyer.name),
        text(buyer.email),
        text(buyer.phone),
        buyer.cpf.as_deref().map(vez_contact::cpf_with_punctuation).unwrap_or_default(),
        guarded(names.join(" | ")),
        items.iter().map(|(_, quantity)| quantity).sum::<u32>().to_string(),
        if is_cep(&address.postal_code) {
            address.postal_code
        } else {
            guarded(address.postal_code)
        },
        guarded(address.street),
        guarded(address.number),
        guarded(address.complement),
        guarded(address.district),
        guarded(address.city),
        guarded(address.state),
        money(&|order| order.total),
        money(&|_| {
            hold.refunds
                .iter()
                .filter(|refund| refund.resolved)
                .filter_map(|refund| refund.amount)
                .sum()
        }),
        order.map(|order| order.currency.code().to_owned()).unwrap_or_default(),
        text(order.and_then(method_of).map(str::to_owned)),
        text(hold.payment.clone().map(|payment| payment.0)),
        text(buyer.account),
        guarded(others.join(" | ")),
        order.map(|order| prices(export, order)).unwrap_or_default(),
    ];
    cells.into_iter().chain(asked).collect()
}

/// The units as first ordered, each with its lot and its price, as in `2 x Full (First lot) 200.00`.
fn prices(export: &Export, order: &OrderView) -> String {
    let lines = order.lines.iter().map(|line| {
        let lot = line.lot.as_ref().map(|lot| format!(" ({lot})")).unwrap_or_default();
        format!(
            "{} x {}{lot} {}",
            line.quantity,
            line.label.name,
            export.money(order.currency, line.price)
        )
    });
    guarded(Vec::from_iter(lines).join(" | "))
}

/// No spreadsheet reads `01310-100` as a number or a date, and label printers refuse an apostrophe.
fn is_cep(text: &str) -> bool {
    cep(text).is_ok_and(|cep| cep == text)
}
