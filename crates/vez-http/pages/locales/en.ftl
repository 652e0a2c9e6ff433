## Every page

refresh = Refresh
languages = Language
reconnecting = Reconnecting…
reconnecting-place = Reconnecting… Your place is safe.
number = Your number
units =
    { $count ->
        [one] { $count } unit
       *[other] { $count } units
    }
shop-back = Back to the shop
shop-go = Go to the shop
shop-none = You can close this page.
countdown-left = Time left
countdown-choose = Time to choose
countdown-until = until { $time }
countdown-warning = Your time is almost up.

## Before joining

scheduled-title = Not open yet
scheduled-countdown = Opens in
scheduled-at = Opening: { $time }
scheduled-help = This page updates by itself when the line opens. There is no need to reload.
join-title = The line is open
join-waiting =
    { $count ->
        [0] Nobody is waiting right now
        [one] { $text } person is waiting
       *[other] { $text } people are waiting
    }
join-button = Join the line
join-help = Everyone is served in order. Reloading does not move you up.
join-limit = Limit of { $count } per person.

## Waiting

title-position = No. { $position } in line
waiting-title = You are in line
waiting-position = Your position
waiting-eta = Estimated wait
waiting-kept = Your place is kept if your screen locks or your connection drops for a while. Check back often so you don’t miss your turn.
eta-none = No estimate yet
eta-soon = Under a minute
eta-minutes =
    { $minutes ->
        [one] About { $minutes } minute
       *[other] About { $minutes } minutes
    }
eta-hours =
    { $minutes ->
        [0] About { $hours } h
       *[other] About { $hours } h { $minutes } min
    }
news-paused = The line is paused for now. The order stays the same.
news-all-held = Everything left is reserved for other people. Whatever they don’t buy comes back to the line.
news-sold-out = Everything has been sold. You can wait in line in case something is returned, but there is no guarantee.
news-unlikely = There are far more people ahead of you than units left. It will probably sell out before your turn.
news-lapsed = Your reservation ran out. You have one more chance.
news-refund = A payment arrived too late to be used. The shop has been told to refund it.
leave = Leave the line
leave-warning = You will lose your place. If you join again, you start at the back.
leave-confirm = Yes, leave the line

## Wants

wants-title = What would you like?
wants-help =
    { $count ->
        [one] Mark it now. If it is available on your turn, we set it aside for you.
       *[other] Mark options, favorite first. On your turn, we set aside the first one available.
    }
wants-full = You can mark up to 8 options. Unmark one to add another.
wants-preference = Preference { $order }
wants-quantity = Quantity (up to { $max })
wants-save = Save
wants-saved = Quantity saved
option-reserved = Set aside
option-held = May return
option-sold-out = Sold out

## Standby

standby-wants-title = Your choice isn’t available right now
standby-wants = The line has reached you, and you keep your priority. Wait in case it comes back, or mark another option.
standby-lapsed-title = Your reservation ran out
standby-lapsed = You keep your priority and have one more chance, as soon as something is available.
standby-next-title = Almost your turn
standby-next = The line has reached you. Your turn starts as soon as there is room.
sold-out-title = Sold out
sold-out = Everything has been sold. Your place is kept in case something is returned, but there is no guarantee.

## The turn

turn-title = It’s your turn
choose-legend =
    { $count ->
        [one] Choose an option
       *[other] Choose up to { $count } in total
    }
choose-reserved = Set aside for you: { $names }
choose-none = Nothing is available at this moment. Anything that comes back will show here.
choose-button = Reserve and continue
admitted-thanks = Thank you for waiting.
admitted-continue = Continue to the site

## Checkout

checkout-title = Reserved for you
checkout-button = Go to checkout
checkout-help = Start your payment before the time runs out, or the reservation goes to the next person.
checkout-code = Give this code to the shop
paying-title = Awaiting payment
paying-button = Back to payment
paying-help = Already paid? Don’t pay again. Confirmation can take a moment, even after the time runs out.
change = Change my choice
change-button = Change and continue
give-up = Give up my reservation
give-up-warning = Your reservation goes to the next person and you lose your place. Don’t do this if you have already paid.
give-up-confirm = Yes, give it up

## Endings

done-title = Purchase confirmed
done = All set. The shop takes it from here.
cancelled-title = Purchase canceled
cancelled = This purchase was canceled. For questions or a refund, contact the shop.
left-title = You left the line
rejoin-help = You can join again, at the back of the line.
join-again = Join again
expired-silence-title = Your place expired
expired-silence = This page was closed or offline for too long.
expired-turn-title = Your turn has ended
expired-turn = The time ran out and the line moved on.
expired-hold-title = Your reservation ran out
expired-hold = No payment was confirmed in time. If you did pay, check with the shop first.
closed-title = This sale has ended
closed = The line is closed. Thank you for coming.
no-line-title = No line here
no-line = This sale takes place directly at the shop.
error-title = We can’t open this page
error-wait-title = One moment
error-retry = Try again

## Notices, which the server names

notice-out-of-stock = That choice is no longer available. Please pick another.
notice-not-your-turn = It isn’t your turn right now.
notice-not-open = The line isn’t open right now.
notice-limit-reached = That goes over the limit per person.
notice-payment-started = Payment has started, so the reservation can’t be changed.
notice-invalid-request = That didn’t work. Check your choice and try again.
notice-cookies = We need a cookie to keep your place. Allow cookies for this site and try again.
notice-unavailable = We are very busy right now. If you are in line, your place is safe. We’ll keep trying.
notice-not-found = We couldn’t find this sale. Check the link, or go back to the shop’s site.
