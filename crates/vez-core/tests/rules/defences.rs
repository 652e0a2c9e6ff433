//! Delays, solutions and invites.

use crate::story::*;
use crate::waiting_story::*;

fn after(challenge_age: Span) -> JoinCredentials {
    JoinCredentials { challenge_age: Some(challenge_age), ..JoinCredentials::default() }
}

fn solved(solution: u8) -> JoinCredentials {
    JoinCredentials { solution: Some([solution; 16]), ..after(secs(5)) }
}

fn invited(invites: &[u8]) -> JoinCredentials {
    JoinCredentials {
        invites: invites.iter().map(|&id| InviteId([id; 16])).collect(),
        ..JoinCredentials::default()
    }
}

fn invite(story: &mut Story, id: u8, uses: Option<u32>) -> u32 {
    story
        .does(Command::SetInvites { invites: vec![Invite { id: InviteId([id; 16]), uses }] })
        .count()
}

fn is_barred(result: Result<Outcome, Refusal>, by: &str) -> bool {
    matches!(result, Err(Refusal::NotAdmitted { field, .. }) if field == by)
}

#[test]
fn one_invite_cannot_be_used_to_join_and_leave_without_end() {
    let mut story = Story::new(&[("42", 9)], |sale| sale.invite_only = true);
    invite(&mut story, 1, Some(1));
    for _ in 0..limits::MAX_CHANGES {
        let place = story.joins_with(invited(&[1]));
        story.does(Command::Leave { place });
    }
    assert!(story.tries_joining(invited(&[1])).is_err());
}

#[test]
fn a_delayed_place_blocks_nobody_and_keeps_its_rank() {
    let mut story =
        Story::new(&[("42", 9)], |sale| (sale.bots.enabled, sale.line.max_active) = (true, 1));
    let hasty = story.joins();
    let [first, second] = [(); 2].map(|()| story.joins_with(after(secs(3))));
    assert_eq!(
        [hasty, first, second].map(|place| story.status(place)),
        [Standby, Choosing, Waiting]
    );
    assert!(matches!(
        story.tries_entering(Some(hasty), application(1, &["42"], 1)),
        Err(Refusal::NotYourTurn(_))
    ));
    story.passes(secs(30));
    story.buys(first, "42");
    assert_eq!(story.choosers(&[hasty, second]), [hasty]);
}

#[test]
fn a_delay_counts_from_the_opening_even_if_that_moves() {
    let mut story = Story::new(&[("42", 1)], |sale| {
        with_lobby(sale);
        sale.bots.enabled = true;
    });
    let hasty = story.joins();
    story.reconfigures(|sale| sale.opens_at = Some(START + mins(5))).unwrap();
    story.passes_with(mins(5), &[hasty]);
    story.passes(Span(29_999));
    assert_eq!(story.status(hasty), Standby);
    story.passes(Span(1));
    assert_eq!(story.status(hasty), Choosing);
}

#[test]
fn a_solution_buys_one_place_across_a_restart() {
    let mut story = Story::new(&[("42", 1)], |sale| {
        (sale.bots.enabled, sale.bots.challenge) = (true, Challenge::ProofOfWork)
    });
    assert!(is_barred(story.tries(Command::join()), "challenge"));
    story.joins_with(solved(1));
    story.restarts_after(secs(10));
    assert!(is_barred(story.tries_joining(solved(1)), "challenge"));
    story.joins_with(solved(2));
}

#[test]
fn a_code_is_taken_by_a_live_place_or_a_purchase() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.invite_only = true);
    assert_eq!([invite(&mut story, 1, Some(1)), invite(&mut story, 1, Some(1))], [1, 0]);
    assert!(is_barred(story.tries_joining(invited(&[2])), "invite"));
    let left = story.joins_with(invited(&[1]));
    assert!(is_barred(story.tries_joining(invited(&[1])), "invite"));
    story.does(Command::Leave { place: left });
    let buyer = story.joins_with(invited(&[1]));
    story.buys(buyer, "42");
    story.passes(Span::days(2));
    assert!(is_barred(story.tries_joining(invited(&[1])), "invite"));
    invite(&mut story, 1, Some(2));
    story.joins_with(invited(&[1]));
}

#[test]
fn a_late_payment_takes_its_code_again() {
    let mut story = Story::new(&[("42", 5)], |sale| {
        (sale.invite_only, sale.line.on_lapse) = (true, OnLapse::Leave)
    });
    invite(&mut story, 1, Some(1));
    let place = story.joins_with(invited(&[1]));
    let hold = story.holds(place, "42");
    story.passes(mins(2));
    assert_eq!(story.pays(hold, "pix"), Confirmation::Sold);
    assert!(is_barred(story.tries_joining(invited(&[1])), "invite"));
}

#[test]
fn a_registered_person_is_never_used_up_and_spares_a_code() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.invite_only = true);
    invite(&mut story, 1, None);
    invite(&mut story, 2, Some(1));
    story.joins_with(invited(&[1, 2]));
    story.joins_with(invited(&[1, 2]));
    story.joins_with(invited(&[2]));
}

#[test]
fn without_a_line_the_entry_is_vetted_and_delayed() {
    let mut story = Story::sold_out(|sale| (sale.bots.enabled, sale.invite_only) = (true, true));
    invite(&mut story, 1, Some(2));
    let with = |person, credentials| Application {
        credentials: Some(Box::new(credentials)),
        ..application(person, &["42"], 1)
    };
    assert!(is_barred(story.tries_entering(None, with(1, JoinCredentials::default())), "invite"));
    let hasty = story.enters_with(None, with(1, invited(&[1])));
    let calm = story.enters_with(
        None,
        with(2, JoinCredentials { challenge_age: Some(secs(9)), ..invited(&[1]) }),
    );
    assert!(is_barred(story.tries_entering(None, with(3, invited(&[1]))), "invite"));
    story.frees(2);
    assert_eq!(story.offered(), [calm]);
    story.passes(secs(30));
    assert_eq!(story.offered(), [hasty, calm]);
}

#[test]
fn late_payments_do_not_stretch_an_invite() {
    let mut story = Story::new(&[("42", 5)], |sale| {
        (sale.invite_only, sale.line.on_lapse) = (true, OnLapse::Leave)
    });
    invite(&mut story, 1, Some(1));
    let holds = [(); 2].map(|()| {
        let place = story.joins_with(invited(&[1]));
        let hold = story.holds(place, "42");
        story.passes(secs(90));
        hold
    });
    assert_eq!(
        holds.map(|hold| story.pays(hold, "pix")),
        [Confirmation::Sold, Confirmation::RefundRequired]
    );
}
