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

// ErrInvalidWebhook says that a webhook is forged, stale or malformed.
var ErrInvalidWebhook = errors.New("vez: invalid webhook")

// Event is a webhook. A repeat has the same ID.
type Event struct {
	ID        string    `json:"-"`
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// Data has everything, the fields below included.
	Data   json.RawMessage `json:"data"`
	Sale   string          `json:"sale"`
	Hold   *Hold           `json:"hold"`
	Entry  *Entry          `json:"entry"`
	Offer  *Offer          `json:"offer"`
	Refund *Refund         `json:"refund"`
}

// VerifyWebhook checks the raw body's signature, and that it was made within five minutes of now.
// It fails with ErrInvalidWebhook.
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
