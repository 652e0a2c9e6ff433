package vez

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Config has the options of NewClient. URL and ShopKey are required.
type Config struct {
	// URL is where your server reaches Vez. It may have a path prefix.
	URL string
	// ShopKey is the server's `VEZ_SHOP_KEY`.
	ShopKey string
	// PublicURL is where visitors reach Vez, if that is not URL. PageURL starts with it.
	PublicURL string
	// Timeout is the time limit of each try. The default is 10 seconds.
	Timeout time.Duration
	// Retries is the number of tries after the first. The default is 3, and a negative number means
	// none.
	Retries int
	// Transport replaces the package's own HTTP transport.
	Transport http.RoundTripper
}

// Client calls Vez with the shop key. Goroutines can share one client. NewClient makes it.
//
// A call is tried again after a timeout, a lost connection, or status 429, 502, 503 or 504. The client
// first waits for `Retry-After`, and then a short random time that grows with each try. If
// `Retry-After` is over 30 seconds, the call fails at once.
//
// All the tries of one POST have the same `Idempotency-Key`, so they take effect once. The key is
// random. Give your own through WithIdempotencyKey if your program may repeat the call itself.
//
// A call that fails returns an *Error.
type Client struct {
	api        api
	publicURL  string
	accountKey [sha256.Size]byte
}

// NewClient makes a Client. It fails for a malformed URL or ShopKey, and makes no request.
func NewClient(config Config) (*Client, error) {
	if config.ShopKey == "" {
		return nil, errors.New("vez: the shop key is empty")
	}
	if strings.IndexFunc(config.ShopKey, func(r rune) bool { return r < '!' || r > '~' }) >= 0 {
		return nil, errors.New("vez: the shop key must be printable ASCII with no spaces")
	}
	address, err := baseURL(config.URL, "")
	if err != nil {
		return nil, err
	}
	publicURL, err := baseURL(config.PublicURL, address)
	if err != nil {
		return nil, err
	}
	if config.Retries == 0 {
		config.Retries = 3
	}
	client := newHTTPClient(config.Transport, config.Timeout, 10*time.Second)
	return &Client{api{address, config.ShopKey, config.Retries, client}, publicURL, sha256.Sum256([]byte(config.ShopKey))}, nil
}

// CallOption changes one call. WithIdempotencyKey makes one.
type CallOption func(*request)

// WithIdempotencyKey sets the call's `Idempotency-Key`. For a day, a repeat with the same key changes
// nothing. The default is a random key, which is the same in all the tries of the call.
func WithIdempotencyKey(key string) CallOption {
	return func(r *request) { r.idempotencyKey = key }
}

// Payment describes a charge that you are about to make. Both fields are optional.
type Payment struct {
	// ExpiresAt is when the charge expires.
	ExpiresAt time.Time
	// Buyer says who pays, for `per_person`.
	Buyer *Buyer
}

// Cancellation says what to cancel.
type Cancellation struct {
	// Items has the quantities to cancel. Nil means all that remain.
	Items Items
	// NoShow counts the cancellation against the buyer.
	NoShow bool
}

// GetSale reads a sale's public state.
//
// It calls `GET /v1/sales/{sale}`.
func (c *Client) GetSale(ctx context.Context, sale string) (*Sale, error) {
	return call[Sale](ctx, c.api, request{method: http.MethodGet, route: "/v1/sales/%s", ids: []string{sale}})
}

// CreateHold holds units for a buyer who has no place in line, as for a sale at the counter.
//
// `items` has the quantities by item id. `buyer` is optional, so it may be nil. With it, the hold
// counts towards that person's `per_person`. The hold gets all its units or none, and only units that
// nobody in the line or on the waitlist could take. With too few, the error's code is "out_of_stock".
//
// It calls `POST /v1/sales/{sale}/holds`. To repeat it safely, give your own idempotency key.
func (c *Client) CreateHold(ctx context.Context, sale string, items Items, buyer *Buyer, options ...CallOption) (*Hold, error) {
	body := fields{"items": items, "buyer": details(buyer)}
	return call[Hold](ctx, c.api, post(body, options, "/v1/sales/%s/holds", sale))
}

// GetHold reads a hold by its id.
//
// Before you fill a cart from it, check that its Sale is one that you expect, and that its State is
// "held" or "paying".
//
// It calls `GET /v1/holds/{id}`.
func (c *Client) GetHold(ctx context.Context, hold string) (*Hold, error) {
	return call[Hold](ctx, c.api, request{method: http.MethodGet, route: "/v1/holds/%s", ids: []string{hold}})
}

// StartPayment fixes a hold's items, and extends the hold once, until its charge expires.
//
// Call it before you make the charge, and make no charge if it fails. The error's code is then usually
// "hold_lapsed", "already_sold" or "limit_reached".
//
// Payment.ExpiresAt is when the charge expires. Without it, the hold gets the sale's `payment_time`
// more. Vez cuts a time beyond `max_payment_time` short with no error, so read ExpiresAt in the
// result. Payment.Buyer says who pays, for `per_person`.
//
// It calls `POST /v1/holds/{id}/start-payment`.
func (c *Client) StartPayment(ctx context.Context, hold string, payment Payment, options ...CallOption) (*Hold, error) {
	body := fields{"buyer": details(payment.Buyer)}
	if !payment.ExpiresAt.IsZero() {
		body["expires_at"] = payment.ExpiresAt.UTC()
	}
	return call[Hold](ctx, c.api, post(body, options, "/v1/holds/%s/start-payment", hold))
}

// Confirm reports a payment. Call it for every payment, however late.
//
// `payment` is your provider's reference. It stays in the journal, so it must not be personal data.
//
// A payment that bought nothing is not an error, so act on the Result. If the call fails, fail your
// provider's webhook too, so that it comes again. A repeat is safe.
//
// It calls `POST /v1/holds/{id}/confirm`.
func (c *Client) Confirm(ctx context.Context, hold, payment string, options ...CallOption) (*Confirmation, error) {
	return call[Confirmation](ctx, c.api, post(fields{"payment": payment}, options, "/v1/holds/%s/confirm", hold))
}

// Release frees the units of an open hold, and ends its place or entry.
//
// On a hold that is not "held" or "paying" it changes nothing, and the result shows the state.
//
// It calls `POST /v1/holds/{id}/release`.
func (c *Client) Release(ctx context.Context, hold string, options ...CallOption) (*Hold, error) {
	return call[Hold](ctx, c.api, post(fields{}, options, "/v1/holds/%s/release", hold))
}

// Cancel frees the units of a sold hold: those in Cancellation.Items, or else all that remain.
//
// The hold stays "sold" until nothing remains. Cancellation.NoShow counts the cancellation against the
// buyer. For a hold that was never sold, the error's code is "not_sold".
//
// It calls `POST /v1/holds/{id}/cancel`. To repeat a partial cancellation safely, give your own
// idempotency key.
func (c *Client) Cancel(ctx context.Context, hold string, what Cancellation, options ...CallOption) (*Hold, error) {
	body := fields{"items": what.Items, "no_show": what.NoShow}
	return call[Hold](ctx, c.api, post(body, options, "/v1/holds/%s/cancel", hold))
}

// CreateEntry puts someone on the waitlist.
//
// Keep the result's Token and URL if you need them, since only this call gives them.
//
// It calls `POST /v1/sales/{sale}/entries`.
func (c *Client) CreateEntry(ctx context.Context, sale string, entry NewEntry, options ...CallOption) (*Entry, error) {
	entry.ID = ""
	return call[Entry](ctx, c.api, post(entry, options, "/v1/sales/%s/entries", sale))
}

// Restock adds new units to an item's stock. They go to the line and the waitlist at once.
//
// It calls `POST /v1/sales/{sale}/items/{item}/restock`. To repeat it safely, give your own
// idempotency key.
func (c *Client) Restock(ctx context.Context, sale, item string, quantity int, options ...CallOption) (*Units, error) {
	return call[Units](ctx, c.api, post(fields{"quantity": quantity}, options, "/v1/sales/%s/items/%s/restock", sale, item))
}

// ReturnUnits frees units that were sold before Vez, as declared in the item's `sold` setting.
//
// For units that were sold through Vez, call Cancel on their hold.
//
// It calls `POST /v1/sales/{sale}/items/{item}/return`. To repeat it safely, give your own idempotency
// key.
func (c *Client) ReturnUnits(ctx context.Context, sale, item string, quantity int, options ...CallOption) (*Units, error) {
	return call[Units](ctx, c.api, post(fields{"quantity": quantity}, options, "/v1/sales/%s/items/%s/return", sale, item))
}

// RevokePlace ends a place and releases its open hold, so that the gate no longer admits it.
//
// `number` is the Place of an Admission.
//
// It calls `DELETE /v1/sales/{sale}/places/{number}`.
func (c *Client) RevokePlace(ctx context.Context, sale string, number int) (*Place, error) {
	ids := []string{sale, strconv.Itoa(number)}
	return call[Place](ctx, c.api, request{method: http.MethodDelete, route: "/v1/sales/%s/places/%s", ids: ids})
}

// VerifyPass asks Vez whether a pass's turn or hold is running now, whatever its expiry says.
//
// The pass must be for `sale`, which is an id and not an alias. Unless `kind` is AnyPass, the pass
// must be of that kind. Any other pass fails with ErrInvalidPass. To check passes offline, use
// PassVerifier.
//
// It calls `POST /v1/passes/verify`.
func (c *Client) VerifyPass(ctx context.Context, token, sale string, kind PassKind) (*Pass, error) {
	type verdict struct {
		Valid  bool  `json:"valid"`
		Claims *Pass `json:"claims"`
	}
	answer, err := call[verdict](ctx, c.api, post(fields{"pass": token}, nil, "/v1/passes/verify"))
	if err != nil {
		return nil, err
	}
	if !answer.Valid || answer.Claims == nil {
		return nil, invalidPass("it is forged or has ended")
	}
	return answer.Claims.require(sale, kind)
}

type fields map[string]any

func post(body any, options []CallOption, route string, ids ...string) request {
	r := request{method: http.MethodPost, route: route, ids: ids, body: body}
	for _, option := range options {
		option(&r)
	}
	return r
}

// details drops the id of a buyer that was read from a hold, which Vez would refuse.
func details(buyer *Buyer) *Buyer {
	if buyer == nil {
		return nil
	}
	sent := *buyer
	sent.ID = ""
	return &sent
}
