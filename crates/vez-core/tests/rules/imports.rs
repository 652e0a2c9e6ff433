//! An import in parts adds all of its rows or none.

use crate::story::*;
use crate::waiting_story::*;

fn part(index: u32, is_last: bool, people: &[u8]) -> Command {
    let applications = people.iter().map(|&person| application(person, &["42"], 1)).collect();
    Command::Import { applications, part: ImportPart { index, is_last }, may_offer: false }
}

fn people(story: &Story) -> Vec<u8> {
    let entries = story.sale.entries_behind(story.now, None);
    entries.map(|entry| entry.person.unwrap().0[0]).collect()
}

#[test]
fn rows_are_added_in_order_once_the_last_part_is_stored() {
    let mut story = Story::sold_out(|_| {});
    story.does(part(0, false, &[1, 2]));
    story.restarts_after(secs(1));
    story.does(part(1, false, &[3, 4]));
    story.enters(3);
    assert_eq!(people(&story), [3]);
    story.does(part(2, true, &[5]));
    assert_eq!(people(&story), [3, 1, 2, 4, 5]);
}

#[test]
fn a_crash_just_after_the_last_part_loses_no_row() {
    let mut story = Story::sold_out(|_| {});
    story.does(part(0, false, &[1, 2]));
    let (_, events) = story.sale.decide(story.now, &part(1, true, &[3])).unwrap();
    story.journal.push((story.now, events.into()));
    story.restarts_after(secs(5));
    story.passes(Span::ZERO);
    assert_eq!(people(&story), [1, 2, 3]);
}

#[test]
fn an_unfinished_import_adds_nothing_and_cannot_be_finished_by_another() {
    let mut story = Story::sold_out(|_| {});
    story.does(part(0, false, &[1]));
    story.passes(limits::KEEP_STAGED_IMPORT);
    assert!(matches!(story.tries(part(1, true, &[2])), Err(Refusal::NotOpen(_))));
    story.does(part(0, false, &[3]));
    story.does(part(0, false, &[4]));
    story.does(part(1, true, &[5]));
    assert_eq!(people(&story), [4, 5]);
}
