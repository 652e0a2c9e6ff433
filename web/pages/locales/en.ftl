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
join-paused-title = You can join the line
join-next-person = Join as another person
join-waiting =
    { $count ->
        [0] Nobody is waiting right now
        [one] { $text } person is waiting
       *[other] { $text } people are waiting
    }
join-button = Join the line
join-help = Everyone is served in order. Reloading does not move you up.
join-limit = Limit of { $count } per person.

## The lobby

scheduled-lobby-countdown = The lobby opens in
scheduled-lobby-at = Lobby opening
scheduled-line-at = Line opening
scheduled-lobby-help = This page updates by itself when the lobby opens. There is no need to reload.
lobby-join-title = The lobby is open
lobby-join-button = Enter the lobby
lobby-title = You are in the lobby
lobby-countdown = The line opens in
lobby-countdown-draw = Time until the draw
lobby-draw = When the line opens, everyone in the lobby is put in a random order. The first to arrive and the last have the same chance.
lobby-draw-proof = See the draw’s record
lobby-arrival = When the line opens, the lobby is served in order of arrival.
lobby-number = This number is not your position. The draw decides that.
lobby-kept = You can lock your screen. If your turn comes while you are away, you get it back, but return within { $minutes } min of the opening.
lobby-called = You can close this page. We will e-mail you when your turn is near, and you then have { $minutes } min to come back.
lobby-leave = Leave the lobby
lobby-leave-warning = You will lose your place. You can enter the lobby again until the line opens.
lobby-leave-confirm = Yes, leave the lobby
lobby-left-title = You left the lobby
lobby-rejoin-help = You can enter it again until the line opens.

## What a join has to show

form-cpf = CPF
form-invite = Invite code
form-invite-optional = Invite code (if you have one)
papers-email = We’ll email you a link to confirm.
papers-use = The shop uses these details to apply the limit per person.
sign-in-help = This sale is for people with an account at the shop.
sign-in = Sign in at the shop
challenge-working = One moment…
challenge-asking = Check the box above to continue.
challenge-failed = We couldn’t check your browser. Check your connection and try again.
challenge-needs-script = The check against bots needs JavaScript. Turn it on and reload the page.
form-error-cpf = That CPF isn’t valid. Check its 11 digits.
form-error-invite = This sale is by invitation. We couldn’t find yours, or it is already in use.
form-error-account = Your session has expired. Please sign in again.
form-error-challenge = We couldn’t check your browser. Please try again.
notice-account = We couldn’t confirm your account. Please sign in again.
notice-other-account = You are signed in with another account, so the place of the earlier account is not shown here.

## Verifying an email address

news-unverified = Your place is kept, but your turn can’t start until you open the link.
news-unsent = Your place is kept. Check the address, so that your turn can start.
link-sent = We sent a link to { $to }.
link-sending = We are sending a link to { $to }.
link-failed = We couldn’t send a link to { $to }.
address-link = Wrong address, or no email?
address-title = Send the link again
address-help = Check your address, and correct it if it is wrong. You keep your position.
address-fixed = Your place was drawn or invited under this address, so the address can’t change.
resend-button = Send my link
notice-resent = Your link is on its way.
notice-too-many-links = We can’t send the link again now. Look for an earlier message, in your spam folder too.
standby-unverified-title = Confirm your email
standby-unverified = The line has reached you, and you keep your priority. If no email comes, look in your spam folder.
verify-title = Confirm your email
verify = One more tap to confirm. You can then follow your place on this device too.
verify-replaces = This device has a place under another address (number { $number }). If you confirm here, this device loses it. To keep both, open this link on another device.
verify-button = Confirm and see my place
return-title = Go back to your place
return = Your e-mail address is already confirmed. Tap the button to follow your place on this device.
return-button = See my place
notice-verified = Your email is confirmed.
notice-link-gone = That link has been used, has expired, or is for a place that has ended.

## Moving a place

move-link = Continue on another device
move-title = Continue on another device
move = Scan the code with the other device, or open the link on it.
move-qr = QR code of the link below
move-help = The link works once, within 10 minutes. Whoever uses it gets your place, and this device loses it.
take-title = Continue on this device
take = You keep your position, and the place leaves the other device.
take-replaces = This device already has a place (number { $number }). If you continue, you lose that one.
take-button = Bring my place here
notice-moved = Your place is on this device now.
news-moved = Your place has moved to another device. If you join here, you start over with a new one.

## Staff

staff-title = Staff access
staff-key = Staff key
staff-button = Skip the line
notice-staff = This browser can enter the shop without the line for 12 hours.
notice-staff-wrong = That is not the staff key.

## Waiting

title-position = No. { $position } in line
waiting-title = You are in line
waiting-position = Your position
waiting-eta = Estimated wait
waiting-kept = If your screen locks or your connection drops, your place is kept for { $minutes } min. Meanwhile, others may go first.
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
news-too-few = You asked for { $quantity }, and only { $count } can be had now. Lower the quantity, or wait in case more come back.
news-lapsed = Your reservation ran out. You have one more chance.
news-refund = A payment could not be used for this purchase, and goes back to you.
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
option-only = Only { $count } left
option-sold-out = Sold out

## Standby

standby-wants-title = Your choice isn’t available right now
standby-wants =
    { $count ->
        [one] The line has reached you, and you keep your priority. Wait in case it comes back.
       *[other] The line has reached you, and you keep your priority. Wait in case it comes back, or mark another option.
    }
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
price-free = Free
price-from = From { $price }
price-fee = + { $amount } fee
price-shipping = + { $amount } shipping
order-total = Total
order-fees = Fee
order-shipping = Shipping
order-code = Order code
order-link = See order { $code }
order-link-ended = Already paid? See order { $code }
order-buyer = Your details
order-privacy = The shop uses these details for your order, and to apply the limit per person.
order-no-method = The shop can’t take payments right now. Please contact the shop.
order-charge-failed = That payment could not be started, and you were not charged. Try again, or pay another way.
order-preparing = The payment provider is slow to answer. This page updates by itself, and the wait is added to your time.
order-waiting = Waiting for your payment. This page updates by itself.
order-to-provider = Go to the payment page
order-change = Change my details or how I pay
order-change-details = Change my details
order-still-due = To get your order, pay the full total.
order-claim = I have paid
order-claim-late = If you did pay, tell the shop here. You get your order if there are units left, or else your money back.
order-review-title = The shop is checking your payment
order-review = Your order is kept until { $time }. There is no need to pay again.
order-review-late = Your reservation has ended, and the shop has not confirmed your payment yet. When it finds it, you get your order if there are units left, or else your money back.
order-not-yet = I haven’t paid yet
order-keep-link = Save this page’s link to follow your order. It is yours alone, so don’t share it.
order-paid = If you talk to the shop, give it the order’s code.
delivered-title = Order delivered
order-ended = No payment was confirmed. Don’t pay for this order now.
order-rejected-title = The shop didn’t find your payment
order-rejected = Your reservation has ended. If you did pay, send the shop your receipt and the order’s code.
pay-pix = Pay with Pix
pay-card = Pay by card
pay-free = Confirm my order
pix-help = Copy the code and paste it in your bank’s app, under “Pix copia e cola”, or scan the QR code.
pix-code = Pix copia e cola
pix-copy = Copy the code
pix-copied = Code copied
pix-qr = The Pix QR code
pix-then-claim = After paying, come back and press “I have paid”. That keeps your order while the shop checks.
refund-reason =
    { $reason ->
        [already_paid] This order was paid twice.
        [too_late] Your payment came after the reservation had ended, and the units were gone.
        [wrong_amount] A payment came for a different amount than the total.
        [cancelled] The shop canceled this order, or a part of it.
       *[other] The shop is giving money back for this order.
    }
refund-made =
    { $amount ->
        [none] The payment was refunded.
       *[other] { $amount } was refunded.
    }
refund-automatic =
    { $amount ->
        [none] We are refunding the payment.
       *[other] We are refunding { $amount }.
    }
refund-by_shop =
    { $amount ->
        [none] The shop will refund the payment.
       *[other] The shop will refund { $amount }.
    }
form-full-name = Full name
form-address = Address
form-postal-code = Postal code
form-street = Street
form-number = Number
form-complement = Apartment (optional)
form-district = District (optional)
form-city = City
form-state = State
form-optional = (optional)
form-choose = Choose…
form-error-required = Check this field.
form-error-postal-code = Check the postal code. A CEP has 8 digits.
notice-check-field = One of the fields needs a correction. It is marked below.
notice-details-used = Someone with this email, CPF or phone has already bought or reserved all that one person may.
notice-too-many-charges = This order has been changed too many times. Go back and use the last payment that you started.
notice-try-again = We are very busy, and nothing was charged. Please try again.

## Endings

done-title = Purchase confirmed
done = All set. The shop takes it from here.
done-limit = You have bought all that one person may.
done-more =
    { $count ->
        [one] You can buy one more unit
       *[other] You can buy { $count } more units
    }
cancelled-title = Purchase canceled
cancelled = This purchase was canceled. For questions or a refund, contact the shop.
left-title = You left the line
left-removed-title = You are no longer in line
left-removed = The shop ended your place. For questions, contact the shop.
left-duplicate-title = You already have a place
left-duplicate = Your email address had an earlier place, and you keep that one. Open the link in our email on this device to see it.
left-bought-title = You already bought
left-bought = This email address has already bought all that one person may.
left-released-title = Your reservation has ended
left-released = It was given up, and went to the next person.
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
notice-no-room = We can’t take more people right now, so you are not in line yet. Try again later.
notice-too-many-changes = You have changed your options too many times. The last ones still count.
notice-limit-reached = That goes over the limit per person.
notice-already-bought = You have already bought or reserved all that one person may.
notice-too-few = Fewer are left than you asked for. Lower the quantity and try again.
notice-wants-none = Mark an option too. The quantity is saved with it.
notice-wait = Too many tries. Wait a few minutes and try again.
notice-changed = Saved. You keep your priority.
notice-link-replaced = This link stopped working when the contact was changed. Use the link that was sent to the new contact.
notice-payment-started = Payment has started, so the reservation can’t be changed.
notice-invalid-request = That didn’t work. Check your choice and try again.
notice-cookies = We need a cookie to keep your place. Allow cookies for this site and try again.
notice-unavailable = We are very busy right now. If you are in line, your place is safe. We’ll keep trying.
notice-not-found = We couldn’t find this page. Check the link, which may have expired.
notice-offer-gone = That offer is no longer available.
notice-confirmed = Your place is confirmed.
notice-here = Thanks. You can get offers again.

## From the line to the waitlist

waitlist-join = Join the waitlist
waitlist-invite = You keep your priority, and we tell you if something becomes available for you.
waitlist-tell-me = Tell me when it’s my turn
waitlist-soon = In a moment you can join the waitlist from this page.
waitlist-after-link = Once you have opened the link, you can join the waitlist.
join-waitlist-help = First you get your number, then you say what you want and how to reach you.
news-sold-out-waitlist = Everything has been sold. Anything that comes back is offered in order of waiting, but there is no guarantee.
waitlisted-title = You moved to the waitlist
waitlisted = Your place in line became a place on the waitlist, with the same priority.
waitlisted-button = See my place
waitlisted-link = To see it, open the link in the message we sent you.

## The waitlist's form

form-help = When something is available for you, we set it aside for a limited time and tell you.
form-keeps-rank = You leave the line and keep your priority.
form-first = Your first choice
form-also = Other options would do too
form-also-limit = Mark up to 7.
form-also-help = We offer the first one available.
option-available = In stock
form-min-quantity = Fewest you would take (optional)
form-name = Name (optional)
form-email = Email
form-phone = Mobile number, with area code
form-one-contact = One contact is enough. With both, an offer is harder to miss.
form-consent = The shop may keep these details and message me about this waitlist. I can leave at any time.
form-button = Put me on the list
form-confirms = We will send you a link to confirm.
form-back = Back to the line
form-turn-came = It’s your turn! Choose now
buy-now-title = Available now
buy-now-help = There is stock, so you don’t need to wait.
buy-now-at-shop = There is stock, so you can buy now at the shop.
buy-now = Buy now
buy-now-other = Wait for another option
buy-now-only = Only { $count } can be bought now.
buy-now-more = Need more, or another option? Join the waitlist
form-error-first = Pick your first choice.
form-error-quantity = Check the quantity. It must be within the limit, and the minimum can’t be above it.
form-error-email = Check your email address. It should look like name@example.com.
form-error-phone = Enter a mobile number with its area code. From abroad, start with + and the country code.
form-error-contact = Give us one way to reach you.
form-error-name = Check your name.
form-error-consent = To join, check the box that lets us message you.
form-error-too-many =
    { $field ->
        [also] That is too many options. Mark up to 8 in all.
       *[other] Too many tries. Wait a few minutes and try again.
    }
form-error-already-joined = You are already on the list. Look for the link in our messages.
form-error-already-bought = You have already bought or reserved, so that goes over the limit per person.
form-error-contact-fixed = You were invited under this email address, so it can’t change.
form-error-in-stock = What you chose is in stock, so there is no need to wait.
form-error-no-room = We can’t take more people right now, so you are not on the list yet. Try again later.
form-error-too-many-changes = { notice-too-many-changes }
form-error-limit-reached = That goes over the limit per person, counting what you already have.
form-error-not-open = The waitlist isn’t open right now.
form-error-not-your-turn = You can’t move to the waitlist right now. Go back to the line to see where you stand.
form-error-invalid = That didn’t work. Check the form and try again.

## On the waitlist

entry-unconfirmed-title = Check your messages
entry-unconfirmed = To get offers, open the link and confirm. Your priority is kept in the meantime.
entry-unsent = Without the link you get no offers. Your priority is kept in the meantime.
entry-unsent-title = Check your contact
entry-unconfirmed-spam = Nothing after a few minutes? Look in your spam folder.
entry-confirm-title = Confirm your place
entry-confirm = One more tap and you are on the waitlist.
entry-confirm-button = Confirm my place
entry-confirm-not-you = If you didn’t ask for this, just close this page.
title-entry-position = No. { $position } on the waitlist
entry-title = You are on the waitlist
entry-position = Your position for your first choice
entry-wants = What you are waiting for
entry-also = Would also do: { $names }
units-between = { $min } to { $max } units
entry-media = If your turn comes, we will tell you by { $media }.
medium-email = email
medium-sms = SMS
medium-whatsapp = WhatsApp
medium-push = push notification
list-and = {" "}and{" "}
entry-no-media = Offers show on this page. Keep it open, or save its link and check back often.
entry-flagged = Our message didn’t reach you. You keep your priority, but offers skip you until you press the button.
entry-here = I’m still here
entry-paused = Offers are paused for now. The order stays the same.
entry-at-limit = You have reached the limit per person, so offers skip you for now.
entry-missed = Your last offer went unused, so you moved to the back of the list.
entry-last-chance = If that happens again, you leave the list.
entry-still-free = What you were offered is still available.
entry-offer-again = Offer it to me again
entry-frozen = The shop has stopped this waitlist, so no offers are being made.
entry-off-sale = What you are waiting for is no longer on sale. You can choose another option and keep your priority.
entry-bounced = We can’t send messages to one of your contacts. Check it below, or give another.
entry-link-failed = We couldn’t send you the link to this page, so save it.
entry-contact = Your contact
entry-resend = Get the link to this page again
entry-change-link = Change my choice or my contact
entry-change-title = Change your details
entry-change-help = You keep your priority. A new contact gets a new link, and the old link stops working.
entry-change-back = Back to my place
entry-leave = Leave the waitlist
entry-leave-warning = You will lose your place. If you join again, you start at the back.
entry-leave-confirm = Yes, leave the waitlist
push-button = Notify me on this device
push-on = Done. This device will get a notification.
push-denied = Notifications are blocked for this site. Allow them in your browser’s settings and reload the page.
push-failed = Notifications were not turned on. You can try again.

## An offer

countdown-accept = Time to accept
offer = We set this aside for you.
offer-quantity = Quantity ({ $min } to { $max })
offer-accept = Accept and continue
offer-help = You pay in the next step. If the time runs out, it goes to the next person.
offer-last-chance = You pay in the next step. This is your last offer: if you decline or the time runs out, you leave the list.
offer-wait =
    { $seconds ->
        [one] Many people are accepting at once. Your offer is kept: accept again in a second.
       *[other] Many people are accepting at once. Your offer is kept: accept again in { $seconds } seconds.
    }
offer-retrying = Many people are accepting at once. Your offer is kept. Stay on this page, and we will try again for you.
offer-decline = Not this time?
offer-no-stay = This is your last offer, so you can’t go to the back.
offer-needs-proof = Someone has already bought with your contact. To show that it is yours, ask for your link and accept through it.
offer-decline-stay = Decline and go to the back
offer-decline-leave = Decline and leave the list

## Off the waitlist

entry-left-title = You left the waitlist
entry-left = You won’t get any more offers.
entry-removed-title = You are no longer on the waitlist
entry-removed = The shop took you off the list. For questions, contact the shop.
entry-expired-title = Your place on the waitlist expired
entry-expired-misses = Your last offer went unused.
entry-expired-unconfirmed = It wasn’t confirmed in time.
entry-again = You can join again, at the back.
entry-to-sale = See the sale
entry-closed-title = The waitlist has closed
entry-closed = The sale has ended, so there will be no more offers. Thank you for waiting.

## Messages. A blank line separates paragraphs, and the server adds the link.
## Keep each "-short" text to the GSM 7-bit alphabet: one á, ã, ç, í, ó or ’ cuts an SMS from 160 characters to 70.

message-footer = You are getting this because this contact was put on a waitlist at { $shop }.
message-unsubscribe = Leave the waitlist

message-joined-subject = You are on the waitlist for { $sale }
message-joined =
    { $position ->
        [0] You are on the waitlist for { $sale } ({ $item }).
       *[other] You are number { $position } on the waitlist for { $sale } ({ $item }).
    }

    If your turn comes, we set it aside for a limited time and tell you. There is no guarantee.

    Use the link to see your position or to leave. It is yours alone, so don’t share it.
message-joined-button = See my place
message-joined-short = { $shop }: you are on the waitlist for { $sale }.

message-confirm-subject = Confirm your place on the waitlist for { $sale }
message-confirm =
    To get offers for { $sale } ({ $item }), open the link and confirm. Your priority is kept in the meantime.

    If you didn’t ask for this, ignore this message.
message-confirm-button = Confirm my place
message-confirm-short = { $shop }: confirm your place on the waitlist for { $sale }.

message-confirm-draw-subject = Confirm your entry in the draw for { $sale }
message-confirm-draw = To take part in the draw for { $sale } ({ $item }), open the link and confirm. The draw is on { $draw }.

    If you didn’t ask for this, ignore this message.
message-confirm-draw-button = Confirm my entry
message-confirm-draw-short = { $shop }: confirm to take part in the draw for { $sale }.
message-entered-subject = You are in the draw for { $sale }
message-entered = You are in the draw for { $sale } ({ $item }), which is on { $draw }.

    If you are drawn, we set it aside for a limited time and tell you. You need not keep any page open.

    The link is yours alone, so don’t share it.
message-entered-button = See my entry
message-entered-short = { $shop }: you are in the draw for { $sale }, on { $draw }.
message-drawn-subject = The result of the draw for { $sale }
message-drawn = The draw for { $sale } has been made, and others came before you. You are number { $position } on the waitlist ({ $item }).

    Units that are not paid for go down the list. If one reaches you, we will tell you.
message-drawn-button = See my place
message-drawn-short = { $shop }: you were not drawn for { $sale }, and are number { $position } on the waitlist.
message-near-subject = Your turn is near: { $sale }
message-near = The line for { $sale } has opened, and your turn is near.

    Open the link now, and keep the page open. The line goes on while you are away, and units may run out.
message-near-button = Go to the line
message-near-short = { $shop }: your turn for { $sale } is near.
message-verify-subject = Confirm your email for { $sale }
message-verify =
    To keep your place in line for { $sale }, open the link and confirm. If this address already has a place, the link takes you to it.

    If you didn’t just join this line, ignore this message: confirming would give your place to whoever did.
message-verify-button = Confirm my email
message-verify-short = { $shop }: confirm your email for { $sale }.

message-link-subject = Your link to the waitlist for { $sale }
message-link =
    Here is the link to your place on the waitlist for { $sale }. Your priority has not changed.

    If you didn’t ask for it, ignore this message.
message-link-button = See my place
message-link-short = { $shop }: here is the link to your place on the waitlist for { $sale }.

message-offer-subject =
    { $drawn ->
        [yes] Your entry was drawn: { $sale }
       *[no] It’s your turn: { $sale }
    }
message-offer =
    { $quantity ->
        [one] We set aside { $sale } ({ $item }) for you.
       *[other] We set aside { $quantity } units of { $sale } ({ $item }) for you.
    }

    Accept by { $deadline }. After that, the offer goes to the next person.{ $last ->
        [yes] {" "}This is your last offer: if you don’t accept it, you leave the list.
       *[no] {""}
    }

    If you no longer want it, decline through the same link, so that someone else gets it sooner.
message-offer-button = See my offer
message-offer-short =
    { $shop }: it's your turn, accept { $sale } ({ $item }) by { $deadline }.{ $last ->
        [yes] {" "}Last offer.
       *[no] {""}
    }

message-reminder-subject = Your offer ends soon: { $sale }
message-reminder =
    Your offer of { $sale } ({ $item }) is still waiting for you.

    Accept by { $deadline }. After that, it goes to the next person.{ $last ->
        [yes] {" "}This is your last offer: if you don’t accept it, you leave the list.
       *[no] {""}
    }
message-reminder-button = See my offer
message-reminder-short = { $shop }: your offer of { $sale } ends at { $deadline }.

message-missed-subject = Your offer ran out: { $sale }
message-missed =
    { $accepted ->
        [yes] Your reservation of { $sale } ended without a payment.
       *[no] The time ran out on your offer of { $sale }.
    }

    { $stays ->
        [yes] You are still on the waitlist, now at the back. If you no longer want to wait, you can leave through the link.
       *[no] That was your last offer, so you are no longer on the waitlist.
    }
message-missed-button =
    { $stays ->
        [yes] See my place
       *[no] See the details
    }
message-missed-short =
    { $stays ->
        [yes] { $shop }: your offer of { $sale } ran out, and you moved to the back of the list.
       *[no] { $shop }: your offer of { $sale } ran out, and you are no longer on the list.
    }

message-closed-subject = The waitlist for { $sale } has closed
message-closed =
    The sale of { $sale } has ended, so there will be no more offers.

    Thank you for waiting.
message-closed-button = See the details
message-closed-short = { $shop }: the waitlist for { $sale } has closed, with no more offers.
message-order-subject = Order { $code } is confirmed: { $sale }
message-order =
    Your order of { $sale } is confirmed: { $items }, for { $total } in total.{ $tickets ->
        [yes] {" "}Your tickets are on the order’s page.
       *[no] {""}
    }

    Its code is { $code }. Give it if you talk to the shop.
message-order-button = See my order
message-claimed-subject = We are checking your payment for order { $code }
message-claimed =
    You told us that you paid { $total } for { $sale } ({ $items }). The order’s code is { $code }.

    We will check our bank, and write to you again. There is no need to pay again.
message-claimed-button = See my order
message-unpaid-subject = Order { $code } is not confirmed: { $sale }
message-unpaid =
    { $rejected ->
        [yes] We didn’t find your payment of { $total } for { $sale }, so your reservation has ended. If you did pay, send us your receipt and the code { $code }.
       *[no] Your reservation of { $sale } ended before we could confirm your payment of { $total }. When we find it, you get your order if there are units left, or else your money back. The order’s code is { $code }.
    }
message-unpaid-button = See my order
message-refund-subject = A refund for order { $code }: { $sale }
message-refund =
    { refund-reason }

    { $refund ->
        [none] You get the payment back.
       *[other] You get { $refund } back.
    }

    The link shows how far the refund is. The order’s code is { $code }.
message-refund-button = See my order

message-trial-subject = Test message from { $shop }
message-trial =
    This is a test of the waitlist messages from { $shop }.

    If you can read it, this channel works. There is nothing to do.
message-trial-button = Open the test link
message-trial-short = { $shop }: this is a test of the waitlist messages.

## Lots and tickets

lot-until = until { $time }
lot-until-or-gone = until { $time }, or until it sells out
lot-until-gone = until it sells out
lot-next = Next: { $name }, at { $price }
lot-next-from = Next: { $name }, from { $price }
notice-price-changed = The total is higher than this page showed. Check it before you go on.
new-price-lots = When a lot ends, the next lot’s price applies, even in the middle of an order.
new-price-button = Go on for { $total }
new-price-other = Or change your choice below.
form-mix = How many of each? Up to { $count } in all
form-mix-help = You get an offer when all of them are free together.
form-error-mix = Say how many you want of at least one option, and of 8 at most.
tickets-title = { $count ->
    [one] Your ticket
    *[other] Your tickets
}
tickets-help = Show the QR code at the door. Each lets one person in, so send a picture of it only to whoever will use it.
ticket-qr = The ticket’s QR code
ticket-of = { $number } of { $count }
ticket-used = checked in

## Raffles

raffle-join = Enter the draw
raffle-at = The draw is on { $time }.
raffle-help = Entering early gives no better chance. You pay only if you win.
raffle-consent = The shop may keep these details and message me about this draw. I can leave at any time.
raffle-button = Enter the draw
raffle-over = The draw has been made. If you join now, you go behind those who took part.
raffle-unconfirmed = You are in the draw only if you open the link and confirm before { $time }.
raffle-confirm-title = Confirm your entry
raffle-confirm = Confirm before { $time } to take part in the draw.
raffle-confirm-button = Confirm my entry
raffle-confirmed = Your entry is confirmed.
raffle-entered = You are in the draw
raffle-entered-help = The result will show here too.
raffle-number = Your entry’s number
raffle-media = If your entry is drawn, we will tell you by { $media }.
raffle-change-help = Your chance in the draw stays the same. A new contact gets a new link, and the old link stops working.
raffle-changed = Your entry is changed.
raffle-leave = Leave the draw
raffle-leave-warning = Your entry is cancelled. You can enter again until the draw.
raffle-leave-confirm = Yes, leave the draw
raffle-left-title = You are not in the draw
raffle-again = You can enter again until the draw.
raffle-not-yet = The draw has been made, and others came before you. Units that they don’t pay for go down the list.
raffle-too-late = This entry was not in the draw, which has been made. It is behind those who took part.
offer-drawn = Your entry was drawn, and we have set this aside for you.
entry-duplicate-title = You have already entered
entry-duplicate = Each person has one entry, and your other one still counts. To see or change it, use its link, which is in our messages.

## The public audit

fairness-link = Check that it is fair
receipt-link = Save a receipt of my number
fairness-title = Was it fair?
fairness-title-before = How to check that it is fair
fairness-clean = The audit checked { $events } records. Nothing was oversold, and nobody was passed over without a reason on record.
fairness-findings = Problems that the audit found: { $count }. Ask the shop about them.
fairness-interventions = Times that the shop stepped in, as by changing settings or marking orders: { $count }. Each is on record.
fairness-later = The audit’s result will show here when the sale is sold out or over.
fairness-after-draw = The audit’s result will show here after the draw.
fairness-running = The audit is running. This page reloads by itself.
fairness-number-place = Your number in the line
fairness-number-entry = Your entry’s number
fairness-check = Check
fairness-position = In the draw, this number came out at position { $position } of { $count }.
fairness-not-drawn = This number was not in the draw: it came later, had left, was a duplicate, or was not confirmed.
fairness-served-place = This number got a turn.
fairness-unserved-place = This number has had no turn.
fairness-served-entry = This entry got an offer.
fairness-unserved-entry = This entry has had no offer.
fairness-archived = That number is in an older part of the record, which has been archived. Ask the shop for it.
fairness-no-number = Nobody had this number when the audit was made.
fairness-draw = The draw
fairness-draw-to-come = A secret seed is already fixed, and will decide the order. Keep its fingerprint: after the draw, it must be the same.
fairness-draw-made = This seed decided the order. Its fingerprint was public before the draw, so it could not be changed.
fairness-no-draw = The sale ended, and the draw that it announced was never made.
fairness-hash = Fingerprint (SHA-256)
fairness-seed = Seed
fairness-formula = Of those who took part, the number with the lowest SHA-256 of “seed:{ $last }:number” came first.
fairness-record = The record
fairness-record-help = The shop’s own server made this page. For proof that does not depend on it, save your receipt while you wait. With it, anyone can check that the record which the shop exports was not rewritten.
fairness-head = The record’s last hash
fairness-key = The key that signs receipts
fairness-back = Back to the sale

## Tables and rentals. $seats is "yes" for tables. No text here speaks of buying.

party-form-title =
    { $seats ->
        [yes] Wait for a table
       *[no] Join the waitlist
    }
party-form-wait =
    { $seats ->
        [yes] Current wait, for 2 people
       *[no] Current wait
    }
party-item = What would you like?
party-size =
    { $seats ->
        [yes] How many people?
       *[no] How many do you need?
    }
party-larger = More than { $count }? Talk to our staff.
party-name = Your name
party-form-button = Put me on the list
party-privacy = We use your phone number only to call you for this visit, and erase it the next day.
party-paused = The list is paused for now. Nobody loses their place.
party-closed-title = The waitlist is closed now
party-opens-at = It opens on { $time }.
party-hours = Opening hours
party-day =
    { $day ->
        [mon] Monday
        [tue] Tuesday
        [wed] Wednesday
        [thu] Thursday
        [fri] Friday
        [sat] Saturday
       *[sun] Sunday
    }
party-over = This waitlist has closed. Thank you for coming.
party-over-title = We are closed
party-group = Your party
party-people =
    { $count ->
        [one] { $count } person
       *[other] { $count } people
    }
party-for-you = For you
party-table = Your table
party-next = You are next. Please stay close.
party-media =
    { $seats ->
        [yes] When your table is ready, we will tell you here and by { $media }.
       *[no] When it’s your turn, we will tell you here and by { $media }.
    }
party-no-media = Keep this page open and stay close. We will call you here, and by name.
party-order = A party of another size may be seated first.
party-bounced = Our messages don’t reach your phone. Keep this page open, and stay close.
party-resize =
    { $seats ->
        [yes] Change the number of people
       *[no] Change how many
    }
party-resize-help = You keep your place, but the wait may change.
party-late = Running late?
party-late-called =
    { $seats ->
        [yes] This table goes to the next party.
       *[no] This turn goes to the next person.
    }
party-late-help = You keep your place, and others may go first for { $minutes } min.
party-late-button = Yes, I’m running late
party-late-until = You keep your place, and we won’t call you before { $time }. If you arrive sooner, tell us here.
party-here =
    { $seats ->
        [yes] We’re here
       *[no] I’m here
    }
party-called-title =
    { $seats ->
        [yes] Your table is ready
       *[no] It’s your turn
    }
party-countdown = Come within
party-called =
    { $seats ->
        [yes] Come to the entrance and give your name.
       *[no] Come to the desk and give your name.
    }
party-passes-on =
    { $seats ->
        [yes] If the time runs out, the table goes to the next party.
       *[no] If the time runs out, your turn goes to the next person.
    }
party-seated-title = Enjoy!
party-seated =
    { $seats ->
        [yes] You have your table. Thank you for waiting.
       *[no] It’s all yours. Tell our staff when you have finished.
    }
party-ended-title =
    { $ending ->
        [done] Thank you for coming
        [no_show] We missed you
        [left] You are off the list
       *[closed] The waitlist has closed
    }
party-ended =
    { $ending ->
        [done] We hope to see you again soon.
        [no_show] We called you, and then moved on to the next in line. If you are here, talk to our staff: they can give you your place back.
        [left] We won’t call you. We hope to see you another time.
       *[closed] We are sorry that your turn didn’t come. We hope to see you another time.
    }
party-again = Join the list again
site-back = Go to our website
form-error-size = We can’t take that number here. Choose another, or talk to our staff.
form-error-item = Choose one of the options.
notice-party-size = We can’t take that number here. Choose another, or talk to our staff.

## For a party, "party-ID" is shown in place of the notice or the error ID. notice-text.html lists them.

party-form-error-limit-reached = We can’t add you here right now. Please talk to our staff.
party-form-error-already-joined = This phone number is already on the list. Open the link in our message, or talk to our staff.
party-notice-changed = Saved. You keep your place.
party-notice-here = Welcome. We can call you again.
party-notice-limit-reached = You can’t do that here any more. Please talk to our staff.
party-notice-not-your-turn = That can’t be changed now. Please talk to our staff.
party-notice-not-open = The waitlist isn’t open right now.

## The poster for the door

poster-title =
    { $seats ->
        [yes] Waiting for a table?
       *[no] Waiting for your turn?
    }
poster-scan = Point your phone’s camera here to join the list.
poster-help =
    { $seats ->
        [yes] Wait wherever you like. We will tell you when your table is ready.
       *[no] Wait wherever you like. We will tell you when it’s your turn.
    }
poster-no-phone = No phone? Give your name to our staff.
poster-print = Print

## Messages to a party. Keep each "-short" text to the GSM 7-bit alphabet.

message-party-footer = You are getting this because this contact was put on the waitlist at { $shop }.

message-party-joined-subject = You are on the waitlist at { $sale }
message-party-joined =
    { $seats ->
        [yes] You are on the waitlist at { $sale }. We will tell you when your table is ready.
       *[no] You are on the waitlist at { $sale } ({ $item }). We will tell you when it’s your turn.
    }

    Use the link to see the wait, to say that you are late, or to leave the list.
message-party-joined-button = See my place
message-party-joined-short = { $shop }: you are on the waitlist. See your place:

message-party-link-subject = Your place at { $sale }
message-party-link =
    Here is the link to your place on the waitlist at { $sale }.

    If you didn’t ask for it, ignore this message.
message-party-link-button = See my place
message-party-link-short = { $shop }: here is your place on the waitlist.

message-party-ready-subject =
    { $seats ->
        [yes] Your table is ready: { $sale }
       *[no] It’s your turn: { $sale }
    }
message-party-ready =
    { $seats ->
        [yes] Your table at { $sale } is ready. Come to the entrance within { $minutes } min, or it goes to the next party.
       *[no] It’s your turn at { $sale } ({ $item }). Come to the desk within { $minutes } min, or it goes to the next person.
    }

    If you are late or can’t come, tell us through the link.
message-party-ready-button = See my place
message-party-ready-short =
    { $seats ->
        [yes] { $shop }: your table is ready! Please come within { $minutes } min.
       *[no] { $shop }: it's your turn ({ $item })! Please come within { $minutes } min.
    }

message-party-reminder-subject =
    { $seats ->
        [yes] Your table is waiting: { $sale }
       *[no] We are waiting for you: { $sale }
    }
message-party-reminder =
    { $seats ->
        [yes] Your table at { $sale } is still waiting for you. Come within { $minutes } min, or it goes to the next party.
       *[no] It’s still your turn at { $sale } ({ $item }). Come within { $minutes } min, or it goes to the next person.
    }
message-party-reminder-button = See my place
message-party-reminder-short =
    { $seats ->
        [yes] { $shop }: your table is still waiting. Please come within { $minutes } min.
       *[no] { $shop }: it's still your turn. Please come within { $minutes } min.
    }

message-party-missed-subject = We missed you: { $sale }
message-party-missed =
    { $seats ->
        [yes] We called you at { $sale }, and your table has now gone to the next party.
       *[no] We called you at { $sale }, and your turn has now gone to the next person.
    }

    If you are here, talk to our staff: they can give you your place back.
message-party-missed-button = See the details
message-party-missed-short = { $shop }: we missed you and moved on. Still here? Talk to our staff.

message-party-closed-subject = The waitlist at { $sale } has closed
message-party-closed =
    The waitlist at { $sale } has closed, so we won’t be calling you.

    We are sorry, and thank you for waiting.
message-party-closed-button = See the details
message-party-closed-short = { $shop }: sorry, the waitlist has closed. Thank you for waiting.
