//! `VEZ_SIM_SEEDS=5000 cargo test --release -p vez-sim` searches further than the default.

use std::collections::BTreeSet;

use vez_sim::{Planted, Violation, run};

const STEPS: u32 = 1_200;

/// A sale with items, and people waiting when the fault is planted.
const BUSY_SEED: u64 = 1;
const QUOTA_SEED: u64 = 2;
const RAFFLE_SEED: u64 = 3;

#[test]
fn the_promises_hold_through_crowds_and_crashes() {
    let seeds = std::env::var("VEZ_SIM_SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    let (mut kinds, mut crashes) = (BTreeSet::new(), 0);
    for seed in 0..seeds {
        let report =
            run(seed, STEPS, None).unwrap_or_else(|violation| panic!("seed {seed}: {violation:?}"));
        crashes += report.crashes;
        kinds.extend(report.events.into_keys());
    }
    assert!(crashes > 0);
    let hard_to_reach = [
        "Outage",
        "Passed",
        "WentAway",
        "Yielded",
        "SentBack",
        "HoldCancelled",
        "RefundRequired",
        "Returned",
        "StockSet",
        "EntryConfirmed",
        "EntryPassedOver",
        "EntryResumed",
        "EntrySkipped",
        "UnitsSaved",
        "SavingEnded",
        "OfferReminded",
        "AcceptDeferred",
        "EntrySentBack",
        "LobbyEnded",
        "DelaysServed",
        "Verified",
        "TurnRenewed",
        "Throttled",
        "EntryDelayed",
        "LotChanged",
        "EntriesDrawn",
        "DrawAnnounced",
        "TicketChecked",
        "PaymentReceived",
    ];
    for kind in hard_to_reach {
        assert!(kinds.contains(kind), "no run reached {kind}");
    }
}

#[test]
fn a_seed_always_gives_the_same_run() {
    assert_eq!(run(7, STEPS, None), run(7, STEPS, None));
}

#[test]
fn a_planted_oversell_is_caught() {
    let result = run(BUSY_SEED, STEPS, Some(Planted::Oversell));
    assert!(
        matches!(&result, Err(Violation::Oversold(what)) if what.contains(" took ")),
        "{result:?}"
    );
}

#[test]
fn a_planted_queue_jump_is_caught() {
    let result = run(BUSY_SEED, STEPS, Some(Planted::QueueJump));
    assert!(matches!(result, Err(Violation::OutOfOrder(_))), "{result:?}");
}

#[test]
fn a_planted_offer_out_of_order_is_caught() {
    let result = run(BUSY_SEED, STEPS, Some(Planted::OfferJump));
    assert!(
        matches!(&result, Err(Violation::OutOfOrder(what)) if what.contains("OfferMade")),
        "{result:?}"
    );
}

#[test]
fn a_planted_lost_write_is_caught() {
    let result = run(BUSY_SEED, STEPS, Some(Planted::LostWrite));
    assert!(matches!(result, Err(Violation::Lost(_))), "{result:?}");
}

#[test]
fn a_planted_idle_unit_is_caught() {
    let result = run(BUSY_SEED, STEPS, Some(Planted::IdleUnit));
    assert!(matches!(result, Err(Violation::Idle(_))), "{result:?}");
}

#[test]
fn a_planted_oversell_of_a_quota_is_caught() {
    // Not every crowd is large enough to fill a quota.
    let mut seeds = (QUOTA_SEED..80).step_by(4);
    let caught = seeds.find_map(|seed| run(seed, STEPS, Some(Planted::WiderQuota)).err());
    assert!(
        matches!(&caught, Some(Violation::Oversold(what)) if what.contains("of quota")),
        "{caught:?}"
    );
}

#[test]
fn a_planted_skipped_lot_is_caught() {
    let result = run(QUOTA_SEED, STEPS, Some(Planted::SkippedLot));
    assert!(matches!(result, Err(Violation::WrongAmount(_))), "{result:?}");
}

#[test]
fn a_planted_rigged_draw_is_caught() {
    let result = run(RAFFLE_SEED, STEPS, Some(Planted::RiggedDraw));
    assert!(
        matches!(&result, Err(Violation::OutOfOrder(what)) if what.contains("its seed")),
        "{result:?}"
    );
}
