//! The rows of large imports, on their way to becoming entries.
//!
//! One step for all the rows would delay payments. So they are first staged, a part in each step.
//! Once the last part is stored, a task adds them, even if the server has crashed in between.

use std::collections::VecDeque;

use minicbor::{Decode, Encode};
use vez_journal::{Event, ImportRow, Shared};

use crate::clock::SaleTime;

type Part = Shared<Vec<ImportRow>>;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Imports {
    /// The parts of the import whose last part has not come, and when the latest came.
    #[n(0)] pub staged: Vec<Part>,
    #[n(1)] pub staged_at: Option<SaleTime>,
    #[n(2)] pub to_add: VecDeque<Part>,
}

impl Imports {
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.staged.iter().chain(&self.to_add)
    }

    pub fn apply(&mut self, time: SaleTime, event: &Event) {
        match *event {
            Event::ImportStaged { part, ref rows, is_last } => {
                self.staged.truncate(part as usize);
                self.staged.push(rows.clone());
                self.staged_at = (!is_last).then_some(time);
                if is_last {
                    self.to_add.extend(self.staged.drain(..));
                }
            }
            Event::ImportDropped => (self.staged, self.staged_at) = Default::default(),
            Event::ImportPartAdded => drop(self.to_add.pop_front()),
            _ => {}
        }
    }
}
