//! Identifies each column by its heading in English, Portuguese or Spanish.

use std::collections::BTreeMap;

use super::grid::{Grid, Layout, Line};
use super::sheet::{Remark, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Name,
    FirstName,
    LastName,
    Email,
    Phone,
    Cpf,
    Account,
    Item,
    Variant,
    Quantity,
    MinQuantity,
    Priority,
    Locale,
    Order,
    JoinedAt,
    TimeOfDay,
    Status,
}

/// The headings of each field, normalised by [`plain`].
const HEADINGS: [(Field, &str); 17] = [
    (
        Field::Name,
        "name|full name|customer|customer name|nome|nome completo|cliente|nome do cliente|nombre|nombre completo",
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
    (Field::Order, "order|position|rank|#|no|n|ordem|posicao|orden|posicion"),
    (
        Field::JoinedAt,
        "joined at|joined|date|timestamp|created at|on list since|data|data de entrada|data de inscricao|data de cadastro|data hora|data e hora|carimbo de data hora|na lista desde|fecha|marca temporal",
    ),
    (Field::TimeOfDay, "time|hora|horario"),
    (Field::Status, "status|situacao|estado de la solicitud"),
];

pub(super) fn field_of(heading: &str) -> Option<Field> {
    let heading = plain(heading);
    HEADINGS
        .iter()
        .find(|(_, names)| names.split('|').any(|name| name == heading))
        .map(|&(field, _)| field)
}

pub(super) const WAITLIST: Layout = Layout { known_columns, needs: "email or phone (or celular)" };

/// The number of known headings in a line, if one of them is an e-mail or phone column.
fn known_columns(line: &Line) -> Option<usize> {
    let fields: Vec<Field> =
        line.cells.iter().filter_map(|(_, heading)| field_of(heading)).collect();
    fields.iter().any(|field| matches!(field, Field::Email | Field::Phone)).then_some(fields.len())
}

/// The columns that are read. An empty column counts as absent.
pub(super) struct Columns {
    by_field: BTreeMap<Field, (usize, String)>,
    /// The index of the header's last column.
    pub last: usize,
}

impl Columns {
    pub fn new(Grid { header, body }: &Grid, notes: &mut Vec<Remark>) -> Result<Self, Remark> {
        let (mut by_field, mut unread) = (BTreeMap::<Field, (usize, String)>::new(), Vec::new());
        let values = |column: usize| body.iter().filter_map(move |line| line.cell(column));
        let is_pretix = header.cells.iter().any(|(_, heading)| plain(heading).contains("slug"));
        for (column, heading) in
            header.cells.iter().filter(|(column, _)| values(*column).next().is_some())
        {
            let Some(field) = field_of(heading) else {
                unread.push(format!("{heading:?}"));
                continue;
            };
            match by_field.get(&field) {
                None => drop(by_field.insert(field, (*column, heading.clone()))),
                // In pretix's export the second Date is that of the event, within a series.
                Some(_) if is_pretix && field == Field::JoinedAt => {
                    if values(*column).min() != values(*column).max() {
                        return Err(Remark::at(
                            header.number,
                            "the list has several dates of an event series; export one date at a time",
                        ));
                    }
                }
                Some((_, first)) => {
                    let cause = format!(
                        "the columns {first:?} and {heading:?} mean the same; rename or delete the one to leave out"
                    );
                    return Err(Remark::at(header.number, cause));
                }
            }
        }
        if !unread.is_empty() {
            notes.push(Remark::at(
                header.number,
                format!("columns that are not read: {}", unread.join(", ")),
            ));
        }
        Ok(Self { by_field, last: header.cells.last().map_or(0, |(column, _)| *column) })
    }

    pub fn has(&self, field: Field) -> bool {
        self.by_field.contains_key(&field)
    }

    /// The heading as written in the file.
    pub fn heading(&self, field: Field) -> Option<&str> {
        self.by_field.get(&field).map(|(_, heading)| heading.as_str())
    }

    pub fn cell<'a>(&self, line: &'a Line, field: Field) -> Option<&'a str> {
        line.cell(self.by_field.get(&field)?.0)
    }
}
