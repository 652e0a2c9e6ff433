//! A person's details. E-mail addresses, phone numbers and CPFs are each normalized to one form.

mod cpf;
mod email;
mod person;
mod phone;
mod text;

pub use cpf::{cpf, cpf_with_punctuation};
pub use email::{email, mailbox};
pub use person::{Address, Person, PushSubscription};
pub use phone::{Country, phone};
pub use text::{Malformed, is_invisible, name, without_accents};
