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

// Config says how to reach Vez. URL and ShopKey are required.
type Config struct {
	// URL is where this server reaches Vez.
	URL     string
	ShopKey string
	// PublicURL is where visitors reach Vez, if that is not URL.
	PublicURL string
	// Timeout is for each try. The default is 10 seconds.
	Timeout time.Duration
	// Retries counts the tries after the first. The default is 3, and a negative number means none.
	Retries int
	// Transport replaces the package's own.
	Transport http.RoundTripper
}

// Client calls Vez with the shop key. Goroutines can share one. A call fails with an *Error.
type Client struct {
	api        api
	publicURL  string
	accountKey [sha256.Size]byte
}

// NewClient checks the configuration, and makes no request.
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

// CallOption changes one call.
type CallOption func(*request)

// WithIdempotencyKey replaces the random key that a call sends in each of its tries.
func WithIdempotencyKey(key string) CallOption {
	return func(r *request) { r.idempotencyKey = key }
}

// Payment describes a charge that is about to be made. Both fields are optional.
type Payment struct {
	ExpiresAt time.Time
	Buyer     *Buyer
}

// Cancellation says what to cancel. With nil Items, that is all that remains.
type Cancellation struct {
	Items  Items
	NoShow bool
}

// GetSale reads a sale's public state.
func (c *Client) GetSale(ctx context.Context, sale string) (*Sale, error) {
	return call[Sale](ctx, c.api, request{method: http.MethodGet, route: "/v1/sales/%s", ids: []string{sale}})
}

// CreateHold holds units with no place in line. The buyer may be nil.
func (c *Client) CreateHold(ctx context.Context, sale string, items Items, buyer *Buyer, options ...CallOption) (*Hold, error) {
	body := fields{"items": items, "buyer": details(buyer)}
	return call[Hold](ctx, c.api, post(body, options, "/v1/sales/%s/holds", sale))
}

// GetHold reads a hold. Check its Sale and State before you fill a cart from it.
func (c *Client) GetHold(ctx context.Context, hold string) (*Hold, error) {
	return call[Hold](ctx, c.api, request{method: http.MethodGet, route: "/v1/holds/%s", ids: []string{hold}})
}

// StartPayment extends a hold until its charge expires. Make no charge if it fails.
func (c *Client) StartPayment(ctx context.Context, hold string, payment Payment, options ...CallOption) (*Hold, error) {
	body := fields{"buyer": details(payment.Buyer)}
	if !payment.ExpiresAt.IsZero() {
		body["expires_at"] = payment.ExpiresAt.UTC()
	}
	return call[Hold](ctx, c.api, post(body, options, "/v1/holds/%s/start-payment", hold))
}

// Confirm reports a payment, however late. Act on the Result.
func (c *Client) Confirm(ctx context.Context, hold, payment string, options ...CallOption) (*Confirmation, error) {
	return call[Confirmation](ctx, c.api, post(fields{"payment": payment}, options, "/v1/holds/%s/confirm", hold))
}

// Release frees an open hold's units.
func (c *Client) Release(ctx context.Context, hold string, options ...CallOption) (*Hold, error) {
	return call[Hold](ctx, c.api, post(fields{}, options, "/v1/holds/%s/release", hold))
}

// Cancel frees sold units.
func (c *Client) Cancel(ctx context.Context, hold string, what Cancellation, options ...CallOption) (*Hold, error) {
	body := fields{"items": what.Items, "no_show": what.NoShow}
	return call[Hold](ctx, c.api, post(body, options, "/v1/holds/%s/cancel", hold))
}

// CreateEntry puts someone on the waitlist.
func (c *Client) CreateEntry(ctx context.Context, sale string, entry NewEntry, options ...CallOption) (*Entry, error) {
	entry.ID = ""
	return call[Entry](ctx, c.api, post(entry, options, "/v1/sales/%s/entries", sale))
}

// Restock adds new units.
func (c *Client) Restock(ctx context.Context, sale, item string, quantity int, options ...CallOption) (*Units, error) {
	return call[Units](ctx, c.api, post(fields{"quantity": quantity}, options, "/v1/sales/%s/items/%s/restock", sale, item))
}

// ReturnUnits frees units that were sold before Vez.
func (c *Client) ReturnUnits(ctx context.Context, sale, item string, quantity int, options ...CallOption) (*Units, error) {
	return call[Units](ctx, c.api, post(fields{"quantity": quantity}, options, "/v1/sales/%s/items/%s/return", sale, item))
}

// RevokePlace ends a place, so that the gate no longer admits it.
func (c *Client) RevokePlace(ctx context.Context, sale string, number int) (*Place, error) {
	ids := []string{sale, strconv.Itoa(number)}
	return call[Place](ctx, c.api, request{method: http.MethodDelete, route: "/v1/sales/%s/places/%s", ids: ids})
}

// VerifyPass asks whether the pass's turn or hold is running now, and fails with ErrInvalidPass if not.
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
