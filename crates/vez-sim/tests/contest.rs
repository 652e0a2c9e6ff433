//! What the defences are worth against a crowd of which a fifth is scripted.

use vez_sim::contest::{Defences, Script, scripts_share};

#[test]
fn without_a_draw_the_fast_take_everything_unless_they_are_crude() {
    let delay = Defences { delay: true, ..Defences::default() };
    assert_eq!(scripts_share(1, Defences::default(), Script::Crude), 1.0);
    assert_eq!(
        [Script::Crude, Script::Adapted].map(|script| scripts_share(1, delay, script)),
        [0.0, 1.0]
    );
}

#[test]
fn with_the_draw_a_fast_identity_wins_no_more_often_than_a_slow_one() {
    let defences = Defences { draw: true, account: true, ..Defences::default() };
    let share =
        (0..40).map(|seed| scripts_share(seed, defences, Script::Greedy)).sum::<f64>() / 40.0;
    // Over 4,000 units, a fair 20% has a standard deviation of 0.6 points. Allow three times that.
    assert!((share - 0.2).abs() < 0.019, "{share}");
}
