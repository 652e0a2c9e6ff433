package vez

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"testing"
	"time"
)

const item, busy = "42 a/b?", `{"code":"unavailable","detail":"busy"}`

func skipWaits(t *testing.T) *[]time.Duration {
	var waits []time.Duration
	after = func(wait time.Duration) <-chan time.Time {
		waits = append(waits, wait)
		return time.After(0)
	}
	t.Cleanup(func() { after = time.After })
	return &waits
}

func TestAHoldIsPaidForAndCancelled(t *testing.T) {
	c := must(NewClient(Config{URL: startVez(t), ShopKey: shopKey}))
	equal(t, must(c.GetSale(ctx, "drop")).State, "open")
	hold := must(c.CreateHold(ctx, "drop", Items{item: 2}, &Buyer{Email: "ana@loja.example"}))
	equal(t, must(c.GetHold(ctx, hold.ID)).Items, Items{item: 2})
	equal(t, must(c.VerifyPass(ctx, hold.Pass, "drop", HoldPass)).Hold, hold.ID)
	equal(t, errors.Is(second(c.VerifyPass(ctx, hold.Pass, "room", AnyPass)), ErrInvalidPass), true)

	expiry := time.Now().Add(20 * time.Minute).Truncate(time.Second)
	equal(t, must(c.StartPayment(ctx, hold.ID, Payment{expiry, hold.Buyer})).ExpiresAt.Unix(), expiry.Unix())
	equal(t, must(c.Confirm(ctx, hold.ID, "pix-1")).Result, "sold")
	equal(t, errors.Is(second(c.VerifyPass(ctx, hold.Pass, "drop", AnyPass)), ErrInvalidPass), true)
	// An empty map must not be taken for everything.
	equal(t, second(c.Cancel(ctx, hold.ID, Cancellation{Items: Items{}})).(*Error).Code, "invalid_request")
	equal(t, must(c.Cancel(ctx, hold.ID, Cancellation{Items: Items{item: 1}})).CancelledItems, Items{item: 1})
	equal(t, must(c.Cancel(ctx, hold.ID, Cancellation{NoShow: true})).State, "cancelled")
}

func TestStockEntriesPlacesAndRefusals(t *testing.T) {
	url := startVez(t)
	c := must(NewClient(Config{URL: url, ShopKey: shopKey}))
	equal(t, must(c.Release(ctx, must(c.CreateHold(ctx, "drop", Items{item: 1}, nil)).ID)).State, "released")
	for range "12" {
		equal(t, must(c.Restock(ctx, "drop", item, 3, WithIdempotencyKey("a"))).Stock, 7)
	}
	equal(t, must(c.ReturnUnits(ctx, "drop", item, 1)).Free, 7)
	entry := NewEntry{Buyer: Buyer{Email: "ana@loja.example"}, Wants: []string{"gone"}}
	equal(t, must(c.CreateEntry(ctx, "drop", entry)).Position, 1)

	mix := Items{"full": 1, "half": 1}
	sold := must(c.Confirm(ctx, must(c.CreateHold(ctx, "show", mix, nil)).ID, "pix-1")).Hold
	equal(t, []any{sold.Amount, sold.Currency, sold.Tickets[1].Item}, []any{int64(30000), "BRL", "half"})
	equal(t, must(c.CreateEntry(ctx, "show", NewEntry{Buyer: entry.Buyer, Items: mix})).Items, mix)

	var place Place
	joined := must(http.Post(url+"/v1/sales/room/place", "", nil))
	defer joined.Body.Close()
	equal(t, json.NewDecoder(joined.Body).Decode(&place), nil)
	// An Admission has 0 for no place.
	equal(t, must(c.RevokePlace(ctx, "room", place.Number)), &Place{1, "left"})

	refusal := second(c.CreateHold(ctx, "drop", Items{"50": 1}, nil)).(*Error)
	equal(t, []any{refusal.Status, refusal.Code, refusal.Field}, []any{400, "invalid_request", "items"})
	equal(t, second(c.GetHold(ctx, "..")).(*Error).Detail, `".." is not an id`)
}

func TestRetriesKeepOneKey(t *testing.T) {
	waits := skipWaits(t)
	url, seen := startStub(t, canned{}, canned{429, "7", busy}, canned{status: 502}, canned{status: 503},
		canned{status: 504}, canned{200, "", `{"stock":1,"new":1}`})
	c := must(NewClient(Config{URL: url + "/vez/", ShopKey: "key", Retries: 5}))
	for range "12" {
		equal(t, must(c.Restock(ctx, "drop", "a/b", 1)).Stock, 1)
	}
	for i, r := range seen() {
		equal(t, r.Header.Get("Idempotency-Key") == seen()[0].Header.Get("Idempotency-Key"), i < 6)
		equal(t, r.RequestURI, "/vez/v1/sales/drop/items/a%2Fb/restock")
	}
	equal(t, (*waits)[1].Truncate(time.Second), 7*time.Second)
}

func TestRetriesAreBounded(t *testing.T) {
	skipWaits(t)
	for reply, want := range map[canned][]any{
		{}:                  {"unreachable", 4},
		{503, "", busy}:     {"unavailable", 4},
		{503, "3600", busy}: {"unavailable", 1},
		{503, "Fri, 01 Jan 2100 00:00:00 GMT", busy}: {"unavailable", 1},
		{500, "", "oops"}: {"unexpected_reply", 1},
		{307, "", ""}:     {"unexpected_reply", 1},
		{200, "", ""}:     {"unexpected_reply", 1},
	} {
		url, seen := startStub(t, reply)
		err := second(must(NewClient(Config{URL: url, ShopKey: "key"})).Release(ctx, "h_1")).(*Error)
		equal(t, []any{err.Code, len(seen()), err.Status}, append(want, reply.status))
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	c := must(NewClient(Config{URL: "http://" + silent.Addr().String(), ShopKey: "key", Timeout: 50 * time.Millisecond, Retries: -1}))
	equal(t, second(c.GetSale(ctx, "drop")).(*Error).Code, "unreachable")
}

func TestAKeyThatVezCannotHaveIsRefused(t *testing.T) {
	for _, key := range []string{"", "key\n", "a key", "chavé"} {
		equal(t, second(NewClient(Config{URL: "http://127.0.0.1", ShopKey: key})) != nil, true)
	}
}
