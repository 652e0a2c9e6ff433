// Package vez is the shop's side of Vez: holds, passes, webhooks, the gate and paced sending.
//
// States are plain strings, since a newer server may have more of them. A field that does not
// apply has its zero value.
package vez

import "time"

// Items maps item ids to quantities.
type Items map[string]int

// Sale is a sale's public state.
type Sale struct {
	// ID is the sale's id.
	ID string `json:"id"`
	// Title is the name that visitors see.
	Title string `json:"title"`
	// State is "scheduled", "lobby", "open", "paused" or "closed".
	State string `json:"state"`
	// Waiting is the number of places in the lobby, or in line and not yet reached.
	Waiting int `json:"waiting"`
	// Availability is "available" if a unit is free, "all_held" if every unsold unit is in a turn, an
	// offer or a hold, and otherwise "sold_out".
	Availability string `json:"availability"`
	// OpensAt is when the sale opens, if it has such a time.
	OpensAt time.Time `json:"opens_at"`
	// ClosesAt is when the sale closes, if it has such a time.
	ClosesAt time.Time `json:"closes_at"`
}

// Buyer says who is buying. Every field is optional.
//
// Buyers with the same account, CPF, e-mail address or phone share one `per_person` limit. So send no
// placeholders, such as a made-up phone number.
type Buyer struct {
	// ID is Vez's id for the person. The SDK never sends it.
	ID string `json:"id,omitempty"`
	// Account is your own id for the customer.
	Account string `json:"account,omitempty"`
	// Name is the person's name. Vez never compares names.
	Name string `json:"name,omitempty"`
	// Email is an e-mail address. Its case does not matter.
	Email string `json:"email,omitempty"`
	// Phone is a phone number, best in E.164, such as "+5511987654321".
	Phone string `json:"phone,omitempty"`
	// CPF is a CPF, with or without punctuation. Vez refuses wrong check digits.
	CPF string `json:"cpf,omitempty"`
}

// Hold is a set of units that are kept for one checkout. It is open while it is "held" or "paying".
type Hold struct {
	// ID is the hold's id. Your checkout gets it as `vez_hold`.
	ID string `json:"id"`
	// Sale is the id of its sale.
	Sale string `json:"sale"`
	// State is "held", "paying", "sold", "lapsed", "released" or "cancelled".
	State string `json:"state"`
	// Items has the quantities by item id, as first held.
	Items Items `json:"items"`
	// CancelledItems has the quantities that were cancelled after the purchase.
	CancelledItems Items `json:"cancelled_items"`
	// Late says whether it was sold after it had lapsed or been released.
	Late bool `json:"late"`
	// ExpiresAt is when it lapses. Only an open hold has this.
	ExpiresAt time.Time `json:"expires_at"`
	// Pass is the signed proof of the hold. Only an open hold has this.
	Pass string `json:"pass"`
	// CheckoutURL is where the buyer pays. Only an open hold has this.
	CheckoutURL string `json:"checkout_url"`
	// Source is where it came from: "line", "waitlist" or "direct".
	Source string `json:"source"`
	// Payment is the reference of the payment that bought it.
	Payment string `json:"payment"`
	// Buyer is the person who is buying, if Vez knows.
	Buyer *Buyer `json:"buyer"`
	// Amount is the total to charge, in minor units of Currency: 89990 is R$ 899,90. A sale without
	// prices has none.
	Amount int64 `json:"amount"`
	// Currency is the currency's code, such as "BRL".
	Currency string `json:"currency"`
	// Tickets has the hold's tickets, once it is sold in a sale with tickets.
	Tickets []Ticket `json:"tickets"`
}

// Ticket is the ticket for one sold unit.
type Ticket struct {
	// ID is the ticket's id.
	ID string `json:"id"`
	// URL is the text of its QR code. Whoever has it can come in.
	URL string `json:"url"`
	// Item is the id of its item.
	Item string `json:"item"`
}

// Confirmation says what a payment bought.
type Confirmation struct {
	// Result says what to do. For "sold", ship the order if you have not. For "refund_required",
	// refund this payment if you have not. For "cancelled", this payment bought an order that was
	// cancelled later, so do not ship.
	Result string `json:"result"`
	// Hold is the hold as it is now.
	Hold Hold `json:"hold"`
}

// NewEntry is someone to put on the waitlist. It needs Wants or Items, and Email or Phone.
type NewEntry struct {
	Buyer
	// Wants is a list of item ids, best first.
	Wants []string `json:"wants,omitempty"`
	// Items is a mix: quantities by item id, which are all offered together. It cannot go with Wants,
	// Quantity or MinQuantity.
	Items Items `json:"items,omitempty"`
	// Quantity is the number of units wanted. The default is 1.
	Quantity int `json:"quantity,omitempty"`
	// MinQuantity is the fewest units that would do. The default is Quantity.
	MinQuantity int `json:"min_quantity,omitempty"`
	// Locale is the language of the messages, such as "pt-BR". The default is the server's.
	Locale string `json:"locale,omitempty"`
	// FCMToken is the device's token, for an `fcm` channel.
	FCMToken string `json:"fcm_token,omitempty"`
}

// Entry is one person's spot on the waitlist.
type Entry struct {
	// ID is the entry's id.
	ID string `json:"id"`
	// State is "waiting", "offered", "checkout", "done", "left", "expired" or "closed".
	State string `json:"state"`
	// Wants has the ids of the items that it would take, best first.
	Wants []string `json:"wants"`
	// Quantity is the number of units wanted.
	Quantity int `json:"quantity"`
	// MinQuantity is the fewest units that would do.
	MinQuantity int `json:"min_quantity"`
	// Items has the quantities by item id, only if it wants a mix of items together.
	Items Items `json:"items"`
	// Position is its position, from 1, among those who want its first choice. It has one only while
	// it is "waiting", and not before a raffle's draw.
	Position int `json:"position"`
	// Token is the entry's credential. Only CreateEntry gives it.
	Token string `json:"token"`
	// URL is the address of the entry's page. Only CreateEntry gives it.
	URL string `json:"url"`
	// Offer is its offer, if it has one.
	Offer *Offer `json:"offer"`
	// Hold is its latest hold, in any state.
	Hold *Hold `json:"hold"`
}

// Offer is a set of units that are reserved for an entry until a deadline.
type Offer struct {
	// ID is the offer's id.
	ID string `json:"id"`
	// Items has the quantities by item id.
	Items Items `json:"items"`
	// ExpiresAt is when the offer ends. It may move later until a message about the offer is
	// delivered.
	ExpiresAt time.Time `json:"expires_at"`
}

// Units says where an item's units are. Always, `stock + deficit = free + reserved + held + sold`.
type Units struct {
	// Stock is the number of units ever put on sale, sold or not.
	Stock int `json:"stock"`
	// Free is the number that are not reserved, held or sold.
	Free int `json:"free"`
	// Reserved is the number kept for turns and offers.
	Reserved int `json:"reserved"`
	// Held is the number in open holds.
	Held int `json:"held"`
	// Sold is the number sold.
	Sold int `json:"sold"`
	// Deficit is the number that are missing after a forced cut of the stock.
	Deficit int `json:"deficit"`
}

// Place is one visitor's spot in the line.
type Place struct {
	// Number is the place's number. It counts from 1, and never changes.
	Number int `json:"number"`
	// State is the place's state, such as "left".
	State string `json:"state"`
}

// Refund is a payment that must go back to the buyer.
type Refund struct {
	// ID is the refund's id.
	ID string `json:"id"`
	// Hold is the id of the hold that was paid for.
	Hold string `json:"hold"`
	// Payment is the payment's reference.
	Payment string `json:"payment"`
	// RequiredAt is when the refund became due.
	RequiredAt time.Time `json:"required_at"`
	// Resolved says whether it is marked as done.
	Resolved bool `json:"resolved"`
}
