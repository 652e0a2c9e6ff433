//! What a column's heading means, in English, Portuguese or Spanish.

use super::sheet::{Field, plain};

/// The headings of each field, normalised by [`plain`].
const HEADINGS: [(Field, &str); 17] = [
    (
        Field::Name,
        "name|full name|customer|customer name|nome|nome completo|nome e sobrenome|cliente|nome do cliente|nombre|nombre completo",
    ),
    (Field::FirstName, "first name|firstname|given name|primeiro nome"),
    (Field::LastName, "last name|lastname|family name|surname|sobrenome|apellido|apellidos"),
    (
        Field::Email,
        "email|e mail|email address|e mail address|endereco de e mail|endereco de email|correo|correo electronico",
    ),
    (
        Field::Phone,
        "phone|phone number|mobile|mobile number|telephone|whatsapp|celular|telefone|fone|tel|numero de telefone|numero do celular|telefone celular|celular whatsapp|telefone whatsapp|telefono|movil",
    ),
    (Field::Cpf, "cpf"),
    (Field::Account, "account"),
    (Field::Item, "item|wants|sku|product|produto|producto|ticket|ingresso|articulo"),
    (Field::Variant, "size|variation|variant|tamanho|tam|numeracao|variacao|talla"),
    (Field::Quantity, "quantity|qty|quantidade|qtd|qtde|quant|cantidad"),
    (
        Field::MinQuantity,
        "min quantity|minimum quantity|quantidade minima|qtd minima|cantidad minima",
    ),
    (Field::Priority, "priority|prioridade|prioridad"),
    (Field::Locale, "locale|language|idioma|lingua"),
    (Field::Order, "order|position|rank|no|n|ordem|posicao|orden|posicion"),
    (
        Field::JoinedAt,
        "joined at|joined|date|created at|on list since|data|data de entrada|data de inscricao|data de cadastro|data hora|data e hora|na lista desde|fecha",
    ),
    (Field::TimeOfDay, "time|hora|horario"),
    (Field::Status, "status|situacao|estado de la solicitud"),
];

/// How surely a heading means its field. Of several columns for one field, the surest is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// It means the field only if its values fit, as a `Username` that has e-mail addresses.
    ByValues,
    /// It names the field among other words, as `Qual seu e-mail?` does.
    Question,
    Exact,
    /// It is the time at which a form was sent, so it outranks any date that the form asked for.
    Submission,
    /// The operator has said so.
    Chosen,
}

/// What the exports of Google Forms, Microsoft Forms, Typeform, Tally, Jotform and others call it.
const SUBMISSION_TIMES: &str = "timestamp|carimbo de data hora|marca temporal|completion time|hora de conclusao|hora de finalizacion|\
submit date utc|submitted at|submission date|date submitted|entry date|data de envio|data do envio|enviado em|fecha de envio";

const BY_VALUES: [(Field, &str); 2] = [
    (Field::Email, "username|nome de usuario|nombre de usuario"),
    // In Typeform's export, this column has ids.
    (Field::Order, "#"),
];

/// The words of a question that do not change what it asks for.
const FILLERS: &str = "a|o|e|de|do|da|com|para|seu|sua|qual|quais|informe|digite|escolha|selecione|deixe|melhor|principal|contato|\
ddd|numero|voce|quer|deseja|desejado|desejada|completo|opcional|obrigatorio|por|favor|\
what|which|s|is|your|the|enter|choose|select|please|best|contact|address|number|with|area|code|you|want|would|like|optional|required|\
cual|es|tu|su|el|la|con|direccion|contacto|ingresa|escribe|elige|quieres|desea";

pub(super) fn meaning_of(heading: &str) -> Option<(Field, Certainty)> {
    let whole = plain(heading);
    let is_in = |names: &str, text: &str| names.split('|').any(|name| name == text);
    let find = |table: &[(Field, &str)], text: &str| {
        table.iter().find(|(_, names)| is_in(names, text)).map(|&(field, _)| field)
    };
    if is_in(SUBMISSION_TIMES, &whole) {
        return Some((Field::JoinedAt, Certainty::Submission));
    }
    if let Some(field) = find(&HEADINGS, &whole) {
        return Some((field, Certainty::Exact));
    }
    if let Some(field) = find(&BY_VALUES, &whole) {
        return Some((field, Certainty::ByValues));
    }
    // A question may end with a hint in brackets. Microsoft Forms numbers a heading that repeats.
    let question = plain(heading.split('(').next()?.trim_end_matches(|c: char| c.is_ascii_digit()));
    let words = Vec::from_iter(question.split(' ').filter(|word| !is_in(FILLERS, word))).join(" ");
    let field = if words == "mail" { Some(Field::Email) } else { find(&HEADINGS, &words) };
    // A question about a date or an order is not about the place in the list.
    let is_asked = |field: &Field| {
        !matches!(
            field,
            Field::Order
                | Field::JoinedAt
                | Field::TimeOfDay
                | Field::Status
                | Field::Priority
                | Field::Account
        )
    };
    field.filter(is_asked).map(|field| (field, Certainty::Question))
}
