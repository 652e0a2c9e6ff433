package vez

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The tolerance of the Standard Webhooks libraries, which the other SDKs use.
const webhookToleranceSeconds = 5 * 60

// ErrInvalidWebhook says that a webhook is forged or malformed, or that its timestamp is too far from
// now. Test for it with errors.Is.
var ErrInvalidWebhook = errors.New("vez: invalid webhook")

// Event is what a webhook reports. Webhooks come at least once, and in no fixed order.
type Event struct {
	// ID is the webhook's id. A repeat has the same one.
	ID string `json:"-"`
	// Type is what happened, such as "hold.lapsed".
	Type string `json:"type"`
	// Timestamp is when it happened.
	Timestamp time.Time `json:"timestamp"`
	// Data is all of the event's data, the fields below included.
	Data json.RawMessage `json:"data"`
	// Sale is the sale's id.
	Sale string `json:"sale"`
	// Hold is the hold, if the event has one.
	Hold *Hold `json:"hold"`
	// Entry is the entry, if the event has one.
	Entry *Entry `json:"entry"`
	// Offer is the offer, if the event has one.
	Offer *Offer `json:"offer"`
	// Refund is the refund, if the event has one.
	Refund *Refund `json:"refund"`
}

// VerifyWebhook checks that a webhook came from Vez, and gives its event.
//
// `secret` is the webhook channel's secret. `body` is the request's raw body, not parsed JSON.
// `header` has the request's headers.
//
// One of the webhook's signatures must match, and its timestamp must be within five minutes of now.
// Otherwise it fails with ErrInvalidWebhook. A secret that is empty or not base64 gives another error.
func VerifyWebhook(secret string, body []byte, header http.Header) (*Event, error) {
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(secret, "whsec_"), "="))
	if err != nil || len(key) == 0 {
		return nil, errors.New("vez: the webhook secret is empty or not base64")
	}
	id, timestamp := header.Get("Webhook-Id"), header.Get("Webhook-Timestamp")
	sent, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || id == "" {
		return nil, invalidWebhook("a header is missing or malformed")
	}
	if present := now().Unix(); sent < present-webhookToleranceSeconds || sent > present+webhookToleranceSeconds {
		return nil, invalidWebhook("its timestamp is too far from now")
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	expected := []byte("v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	for _, signature := range strings.Fields(header.Get("Webhook-Signature")) {
		if hmac.Equal([]byte(signature), expected) {
			return parseEvent(id, body)
		}
	}
	return nil, invalidWebhook("no signature matches")
}

func parseEvent(id string, body []byte) (*Event, error) {
	var envelope, event Event
	if json.Unmarshal(body, &envelope) != nil || json.Unmarshal(envelope.Data, &event) != nil {
		return nil, invalidWebhook("the body is not an event")
	}
	event.ID, event.Type, event.Timestamp, event.Data = id, envelope.Type, envelope.Timestamp, envelope.Data
	return &event, nil
}

func invalidWebhook(why string) error { return fmt.Errorf("%w: %s", ErrInvalidWebhook, why) }
