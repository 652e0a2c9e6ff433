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
	ID           string    `json:"id"`
	Title        string    `json:"title"`
	State        string    `json:"state"`
	Waiting      int       `json:"waiting"`
	Availability string    `json:"availability"`
	OpensAt      time.Time `json:"opens_at"`
	ClosesAt     time.Time `json:"closes_at"`
}

// Buyer says who is buying, for per_person.
type Buyer struct {
	// ID is given by Vez, and is never sent.
	ID      string `json:"id,omitempty"`
	Account string `json:"account,omitempty"`
	Name    string `json:"name,omitempty"`
	Email   string `json:"email,omitempty"`
	Phone   string `json:"phone,omitempty"`
	CPF     string `json:"cpf,omitempty"`
}

// Hold is units set aside.
type Hold struct {
	ID   string `json:"id"`
	Sale string `json:"sale"`
	// State is held, paying, sold, lapsed, released or cancelled.
	State          string    `json:"state"`
	Items          Items     `json:"items"`
	CancelledItems Items     `json:"cancelled_items"`
	Late           bool      `json:"late"`
	ExpiresAt      time.Time `json:"expires_at"`
	Pass           string    `json:"pass"`
	CheckoutURL    string    `json:"checkout_url"`
	Source         string    `json:"source"`
	Payment        string    `json:"payment"`
	Buyer          *Buyer    `json:"buyer"`
	// Amount is the total to charge, in minor units of Currency.
	Amount   int64    `json:"amount"`
	Currency string   `json:"currency"`
	Tickets  []Ticket `json:"tickets"`
}

// Ticket is one sold unit. URL is the text of its QR code.
type Ticket struct {
	ID   string `json:"id"`
	URL  string `json:"url"`
	Item string `json:"item"`
}

// Confirmation says what a payment bought.
type Confirmation struct {
	// Result is sold, refund_required or cancelled.
	Result string `json:"result"`
	Hold   Hold   `json:"hold"`
}

// NewEntry is someone to put on the waitlist. It needs Wants or Items, and Email or Phone.
// Items is a mix: all of them, offered together.
type NewEntry struct {
	Buyer
	Wants       []string `json:"wants,omitempty"`
	Items       Items    `json:"items,omitempty"`
	Quantity    int      `json:"quantity,omitempty"`
	MinQuantity int      `json:"min_quantity,omitempty"`
	Locale      string   `json:"locale,omitempty"`
	FCMToken    string   `json:"fcm_token,omitempty"`
}

// Entry is someone on the waitlist. Token and URL come only when it is made.
type Entry struct {
	ID          string   `json:"id"`
	State       string   `json:"state"`
	Wants       []string `json:"wants"`
	Quantity    int      `json:"quantity"`
	MinQuantity int      `json:"min_quantity"`
	Items       Items    `json:"items"`
	Position    int      `json:"position"`
	Token       string   `json:"token"`
	URL         string   `json:"url"`
	Offer       *Offer   `json:"offer"`
	Hold        *Hold    `json:"hold"`
}

// Offer is units reserved for an entry.
type Offer struct {
	ID        string    `json:"id"`
	Items     Items     `json:"items"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Units says where an item's stock is.
type Units struct {
	Stock    int `json:"stock"`
	Free     int `json:"free"`
	Reserved int `json:"reserved"`
	Held     int `json:"held"`
	Sold     int `json:"sold"`
	Deficit  int `json:"deficit"`
}

// Place is a place in line.
type Place struct {
	Number int    `json:"number"`
	State  string `json:"state"`
}

// Refund is a payment that bought nothing.
type Refund struct {
	ID         string    `json:"id"`
	Hold       string    `json:"hold"`
	Payment    string    `json:"payment"`
	RequiredAt time.Time `json:"required_at"`
	Resolved   bool      `json:"resolved"`
}
