## One person’s story

joined = Joined with number { $number }. Ahead at that moment: { $ahead }.
drawn = The draw gave position { $position } of { $count }.
delayed = The join was too quick for a person, or skipped the form, so its turn could come no sooner than { $seconds } s later.
verified = Confirmed their address.
moved = Moved the place to another device.
wanted = Asked for { $quantity } of, in order of preference: { $items }.
wanted-nothing = Cleared what they had asked for.
went-away = Their page had been silent for { $seconds } s, so they counted as away.
came-back = Their page was heard from again.
passed = { $reason ->
    [away] The line reached them while they were away. It went on, and they kept their rank.
    [delayed] The line reached them during their delay. It went on, and they kept their rank.
    [unverified] The line reached them before they had confirmed their address. It went on, and they kept their rank.
   *[no_want_free] The line reached them when nothing that they had asked for was free. It went on, and they kept their rank.
}
turn = Got a turn, until { $until }.
turn-reserved = Got a turn, until { $until }, with { $items } set aside.
turn-unseen = Never saw their turn, so they kept their rank for another.
away-in-checkout = Was not on the line's page when the hold lapsed, so their next turn waited for them.
contacts-changed = Changed their e-mail address or phone.
yielded = Kept their rank for one more turn, after the next person.
sent-back = Went to the back.
place-ended = { $ending ->
    [silent] The place expired after a long silence.
    [turn_over] The turn ran out, and the place ended.
    [hold_lapsed] The place ended with its hold.
    [closed] The line closed.
    [revoked] The shop ended the place.
    [at_limit] The place ended, since their address had bought all that it may.
    [duplicate] The place ended, since their address had one already.
   *[left] Left the line.
}
entered = Went on the waitlist as entry { $number }, for { $items }. Ahead for their first choice: { $ahead }.
entry-delayed = The form was sent too quickly for a person, so no offer could come before { $until }.
at-limit = Was passed over, being at the limit per person, and kept their rank.
in-the-running = Could get offers again.
skipped = Units that were too few for their party went to someone behind.
saved = Units were being saved up for them: { $items } so far.
saving-ended = Not enough units came in time, and those saved were let go.
offered = Was offered { $items }.
offer-started = The offer’s time began, to end at { $until }.
offer-ended = { $ending ->
    [withdrawn] The units went back to the list, and they kept their rank.
    [declined] Declined the offer.
    [undelivered] The offer could not be delivered, and was withdrawn. They kept their rank.
   *[missed] The offer ran out unanswered.
}
no-shows = Was ranked behind everyone, for failing to show too often.
entry-ended = { $ending ->
    [served] Gave the units back.
    [no_show] Did not come when called.
    [removed] The shop took the entry off the waitlist.
    [duplicate] The entry ended, since its person had one in the draw already.
    [misses] The entry ended, after too many missed chances.
    [unconfirmed] The entry ended, never having been confirmed.
    [closed] The waitlist closed.
   *[left] Left the waitlist.
}
called = Was told that their turn was near.
entered-draw = Entered the draw as entry { $number }, for { $items }.
entry-drawn = The draw gave position { $position } for { $item }.
not-drawn = Had not confirmed by the draw, and went behind those who had.
lot-began = New prices began: { $lot }.
admitted = A ticket for { $item } was used at the door.
unadmitted = The use of a ticket for { $item } was undone.
held = Held { $items }, until { $until }.
paying = Started to pay, with time until { $until }.
lapsed = The hold ran out unpaid.
released = The hold was released.
sold = Paid, and bought it.
sold-late = Paid late. The units were still free, so they bought them.
cancelled = The purchase of { $items } was cancelled.
refund-required = { $reason ->
    [already_paid] A second payment came for the same hold, and was marked for refund.
    [too_late] A payment came too late to buy the units, and was marked for refund.
    [wrong_amount] A payment came for the wrong amount, and was marked for refund.
    [cancelled] What was cancelled was marked for refund.
    [at_provider] The shop made a refund at the provider.
    [chargeback] The payment was charged back.
   *[other] A payment came that could buy nothing, and was marked for refund.
}
claimed = The buyer said that they had paid.
claim-rejected = The shop did not find the payment.
received = A payment of { $amount } came.
delivered = The order was marked as delivered.
checkpoint = Was in the room when its earlier record was archived.
outage = The sale stood still for { $seconds } s, and every deadline moved by as much.

## Interventions

configured = Settings were changed: { $changes }
restyled = The sale’s looks, names or addresses were changed.
paused = The sale was paused.
resumed = The sale was resumed.
closed = The sale was closed by hand.
recovered = The sale was restored or recovered. Events just before this may be missing.
restocked = Stock was added: { $items }.
returned = Units sold earlier came back: { $items }.
stock-set = The stock of { $item } was set to { $stock }.
priority-set = Entry { $entry } was given priority { $priority }.
link-resent = Entry { $entry } was sent its link again.
refund-resolved = A refund for hold { $hold } was marked as made.
revoked = Number { $number } was taken out of the line.
removed = Entry { $entry } was taken off the waitlist.
invited = Invites added or changed: { $count }.
imported = Entries imported: { $count }.
notices-resent = Failed notices sent again: { $count }.
posted = A message was posted: “{ $text }”
unposted = The message was taken down.
noted = { $action ->
    [person_erased] A person’s details were erased.
    [person_exported] A person’s details were looked up.
    [entries_exported] The waitlist was exported.
    [orders_exported] The orders were exported.
    [hold_handled] The operator made or changed hold { $hold } by hand.
    [entry_added] The operator put someone on the waitlist by hand.
    [journal_exported] The journal was exported while it held the seed of a draw to come.
   *[entries_retried] Entries that could not be reached were put back in the running.
}
party-joined = Went on the list as entry { $number }, with a size of { $size }.
party-resized = Changed the size to { $size }.
party-quoted = Was told to expect the call at about { $until }.
party-late = Was running late, and kept their rank. Others went first until { $until }.
party-assigned = The host gave them { $items }.
party-seated = Was seated, or took the units.
out-of-turn = The host gave { $items } to entry { $entry } out of turn, ahead of entry { $next }.
party-restored = The host undid a step, and entry { $entry } went back to waiting with its rank.
party-reseated = The host undid a step, and entry { $entry } had its units again.
