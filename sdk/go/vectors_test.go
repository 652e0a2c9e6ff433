package vez

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"testing"
	"time"
)

type vectors struct {
	Now           int64
	PublicURL     string `json:"public_url"`
	WebhookSecret string `json:"webhook_secret"`
	ShopKey       string `json:"shop_key"`
	JWKS          json.RawMessage
	Passes        []struct {
		Name, Token, Sale string
		Kind              PassKind
		Claims            *Pass
	}
	Webhooks []struct {
		Name, Body     string
		Headers, Event map[string]string
	}
	Accounts []struct {
		Name, Sale, Account, Token string
		Life                       time.Duration
	}
	Pages []map[string]string
}

func loadVectors(t *testing.T) *vectors {
	var v vectors
	equal(t, json.Unmarshal(must(os.ReadFile("../vectors.json")), &v), nil)
	equal(t, len(v.Passes)*len(v.Webhooks)*len(v.Accounts)*len(v.Pages) > 0, true)
	now = func() time.Time { return time.Unix(v.Now, 0) }
	t.Cleanup(func() { now = time.Now })
	return &v
}

func TestVectors(t *testing.T) {
	v := loadVectors(t)
	verifier := must(NewPassVerifier(PassConfig{URL: "http://127.0.0.1:1", PublicURL: v.PublicURL, JWKS: v.JWKS}))
	client := must(NewClient(Config{URL: "http://127.0.0.1:1", PublicURL: v.PublicURL + "/", ShopKey: v.ShopKey}))
	for _, c := range v.Passes {
		t.Run("pass/"+c.Name, func(t *testing.T) {
			pass, err := verifier.Verify(ctx, c.Token, c.Sale, c.Kind)
			equal(t, pass, c.Claims)
			equal(t, errors.Is(err, ErrInvalidPass), c.Claims == nil)
		})
	}
	for _, c := range v.Webhooks {
		t.Run("webhook/"+c.Name, func(t *testing.T) {
			header := http.Header{}
			for name, value := range c.Headers {
				header.Set(name, value)
			}
			e, err := VerifyWebhook(v.WebhookSecret, []byte(c.Body), header)
			equal(t, errors.Is(err, ErrInvalidWebhook), c.Event == nil)
			if c.Event != nil {
				equal(t, map[string]string{"id": e.ID, "type": e.Type, "sale": e.Sale, "hold": e.Hold.ID}, c.Event)
			}
		})
	}
	for _, c := range v.Accounts {
		t.Run("account/"+c.Name, func(t *testing.T) {
			token, err := client.SignAccount(c.Sale, c.Account, c.Life*time.Second)
			equal(t, []any{token, err != nil}, []any{c.Token, c.Token == ""})
		})
	}
	for _, c := range v.Pages {
		equal(t, client.PageURL(c["sale"], PageOptions{c["account_token"], c["return_to"], c["invite"]}), c["url"])
	}
}

func TestANewKeyIsFetchedOnlyAfterAWhile(t *testing.T) {
	v := loadVectors(t)
	url, seen := startStub(t, canned{status: 503}, canned{200, "", `{"keys":[]}`}, canned{200, "", string(v.JWKS)})
	verifier := must(NewPassVerifier(PassConfig{URL: url, PublicURL: v.PublicURL}))
	verify := func() error { return second(verifier.Verify(ctx, v.Passes[0].Token, "tenis", AnyPass)) }
	equal(t, verify().(*Error).Status, 503)
	equal(t, errors.Is(verify(), ErrInvalidPass) && errors.Is(verify(), ErrInvalidPass), true)
	v.Now += 30
	equal(t, []any{verify(), verify(), len(seen())}, []any{nil, nil, 3})
}
