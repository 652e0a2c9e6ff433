//! Tells which records are one person's. Each purchase and each entry may have a record of its own.

use vez_contact::{Country, Person};
use vez_core::PersonId;

/// Records that are linked by shared details, and that have at most one CPF among them.
pub(crate) struct Group {
    pub records: Vec<PersonId>,
    /// The different sets of details among them, the fullest first.
    pub variants: Vec<Person>,
}

/// A record that could be any of several people's, such as one with only a family's phone, gets a
/// group of its own.
pub(crate) fn group(mut records: Vec<(PersonId, Person)>, country: Option<Country>) -> Vec<Group> {
    records.sort_by_cached_key(|(_, it)| {
        [&it.cpf, &it.account, &it.email, &it.name, &it.phone].map(Option::is_none)
    });
    let mut groups = Vec::<Group>::new();
    for (id, Person { account, name, email, phone, cpf, .. }) in records {
        let details = Person { account, name, email, phone, cpf, ..Person::default() };
        let fits = |&index: &usize| {
            let variants = groups[index].variants.iter();
            let is_same = |other: &Person| {
                other.shares_a_detail_with(&details, country)
                    && !other.is_other_than(&details, country)
            };
            variants.clone().any(is_same)
                && variants.clone().all(|other| {
                    other.cpf.is_none() || details.cpf.is_none() || other.cpf == details.cpf
                })
        };
        let same = groups.iter().position(|group| group.variants.contains(&details));
        let only_fit = || {
            <[_; 1]>::try_from(Vec::from_iter((0..groups.len()).filter(fits)))
                .ok()
                .map(|[index]| index)
        };
        let index = same.or_else(only_fit).unwrap_or(groups.len());
        if index == groups.len() {
            groups.push(Group { records: Vec::new(), variants: Vec::new() });
        }
        groups[index].records.push(id);
        groups[index].variants.extend(same.is_none().then_some(details));
    }
    groups
}

impl Group {
    /// Each detail from the first variant that has it.
    pub fn details(&self) -> Person {
        self.variants.iter().cloned().reduce(Person::or).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_with_one_phone_is_several_people() {
        let record = |(id, email, cpf): (u8, &str, &str)| {
            let [email, cpf] =
                [email, cpf].map(|text| Some(text.to_owned()).filter(|text| !text.is_empty()));
            (
                PersonId([id; 16]),
                Person { email, cpf, phone: Some("+5511987650001".into()), ..Person::default() },
            )
        };
        let records = [
            (1, "", ""),
            (2, "a@x", ""),
            (3, "a@x", "1"),
            (4, "b@x", ""),
            (5, "c@x", "1"),
            (6, "", ""),
        ];
        let groups = group(records.map(record).into(), None);
        let ids = groups.iter().map(|group| Vec::from_iter(group.records.iter().map(|id| id.0[0])));
        assert_eq!(Vec::from_iter(ids), [vec![3, 5, 2], vec![4], vec![1, 6]]);
    }
}
