package vez

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// Keeps made-up key ids from turning into a flood of requests.
	refetchAfter = 30 * time.Second
	fetchTimeout = 5 * time.Second
)

// ErrInvalidPass says that a pass is forged, has ended, or is for another sale or of another kind.
// Test for it with errors.Is.
var ErrInvalidPass = errors.New("vez: invalid pass")

// PassKind is what a pass proves.
type PassKind string

const (
	// AnyPass accepts a pass of either kind.
	AnyPass PassKind = ""
	// TurnPass proves a turn.
	TurnPass PassKind = "turn"
	// HoldPass proves an open hold.
	HoldPass PassKind = "hold"
)

// Pass has the claims of a pass, which is signed proof of a turn or a hold.
type Pass struct {
	// Issuer is Vez's `public_url`, with no slash at the end.
	Issuer string `json:"iss"`
	// Sale is the sale's id.
	Sale string `json:"aud"`
	// Subject is an opaque id of the place, the entry or the direct hold.
	Subject string `json:"sub"`
	// ID is an id that stays the same until the turn, the hold or its deadline changes.
	ID string `json:"jti"`
	// Expires is the deadline of the turn or hold, in seconds since 1970.
	Expires int64 `json:"exp"`
	// Kind is what the pass proves: TurnPass or HoldPass.
	Kind PassKind `json:"kind"`
	// Hold is the hold's id, only in a pass for a hold.
	Hold string `json:"hold"`
	// Items has the hold's quantities by item id, only in a pass for a hold.
	Items Items `json:"items"`
}

// PassConfig says whose passes to accept. URL is required.
type PassConfig struct {
	// URL is where your server reaches Vez. It may have a path prefix.
	URL string
	// PublicURL is where visitors reach Vez, if that is not URL. It is the passes' issuer.
	PublicURL string
	// JWKS is the text of `/.well-known/jwks.json`. With it, nothing is fetched.
	JWKS []byte
	// Transport replaces the package's own HTTP transport.
	Transport http.RoundTripper
}

// PassVerifier checks passes offline, with Vez's public keys.
//
// Keep one verifier, since it caches the keys. It fetches them at its first use. It fetches them again
// when a pass names an unknown key, at most every 30 seconds. Goroutines can share it.
type PassVerifier struct {
	api     api
	issuer  string
	isFixed bool

	// fetching is a lock that a context can give up on. It guards nextFetch.
	fetching  chan struct{}
	nextFetch time.Time

	mutex sync.RWMutex
	keys  map[string]ed25519.PublicKey
}

// NewPassVerifier makes a PassVerifier. It fails for a malformed URL or JWKS, and makes no request.
func NewPassVerifier(config PassConfig) (*PassVerifier, error) {
	address, err := baseURL(config.URL, "")
	if err != nil {
		return nil, err
	}
	v := &PassVerifier{isFixed: config.JWKS != nil, fetching: make(chan struct{}, 1)}
	v.api = api{url: address, http: newHTTPClient(config.Transport, 0, fetchTimeout)}
	if v.issuer, err = baseURL(config.PublicURL, address); err != nil {
		return nil, err
	}
	if v.isFixed {
		var set keySet
		if err := json.Unmarshal(config.JWKS, &set); err != nil {
			return nil, fmt.Errorf("vez: the JWKS: %w", err)
		}
		v.keys = set.byID()
	}
	return v, nil
}

// Verify checks a pass's algorithm, signature, issuer, sale and expiry, and gives its claims.
//
// `sale` is the sale's id, not an alias. Unless `kind` is AnyPass, the pass must be of that kind.
//
// A signature proves only what was true when the pass was made. To learn whether the hold was released
// or paid since then, use Client.VerifyPass.
//
// It fails with ErrInvalidPass for a bad pass, and with an *Error if it has no keys and cannot fetch
// them.
func (v *PassVerifier) Verify(ctx context.Context, token, sale string, kind PassKind) (*Pass, error) {
	var header struct {
		Alg string `json:"alg"`
		Kid string `json:"kid"`
	}
	parts := strings.Split(token, ".")
	if len(parts) != 3 || !decodePart(parts[0], &header) || header.Alg != "EdDSA" {
		return nil, invalidPass("it is not a JWT signed with EdDSA")
	}
	key, err := v.key(ctx, header.Kid)
	if err != nil {
		return nil, err
	}
	signature, err := base64.RawURLEncoding.Strict().DecodeString(parts[2])
	if err != nil || !ed25519.Verify(key, []byte(parts[0]+"."+parts[1]), signature) {
		return nil, invalidPass("its signature is wrong")
	}
	var pass Pass
	switch {
	case !decodePart(parts[1], &pass):
		return nil, invalidPass("its claims are malformed")
	case pass.Issuer != v.issuer:
		return nil, invalidPass("it has another issuer")
	case pass.Expires <= now().Unix():
		return nil, invalidPass("it has expired")
	}
	return pass.require(sale, kind)
}

func (v *PassVerifier) key(ctx context.Context, id string) (ed25519.PublicKey, error) {
	if v.cached()[id] == nil && !v.isFixed {
		if err := v.fetch(ctx); err != nil {
			return nil, err
		}
	}
	if key := v.cached()[id]; key != nil {
		return key, nil
	}
	return nil, invalidPass("it names an unknown key")
}

func (v *PassVerifier) cached() map[string]ed25519.PublicKey {
	v.mutex.RLock()
	defer v.mutex.RUnlock()
	return v.keys
}

func (v *PassVerifier) fetch(ctx context.Context) error {
	select {
	case v.fetching <- struct{}{}:
		defer func() { <-v.fetching }()
	case <-ctx.Done():
		return unreachable(ctx.Err())
	}
	if now().Before(v.nextFetch) {
		return nil
	}
	set, err := call[keySet](ctx, v.api, request{method: http.MethodGet, route: "/.well-known/jwks.json"})
	if err == nil {
		v.mutex.Lock()
		v.keys = set.byID()
		v.mutex.Unlock()
	} else if len(v.cached()) == 0 || ctx.Err() != nil {
		return err
	}
	v.nextFetch = now().Add(refetchAfter)
	return nil
}

func (p *Pass) require(sale string, kind PassKind) (*Pass, error) {
	if sale == "" || p.Sale != sale {
		return nil, invalidPass("it is for another sale")
	}
	if kind != AnyPass && p.Kind != kind {
		return nil, invalidPass("it is not for a " + string(kind))
	}
	return p, nil
}

type keySet struct {
	Keys []struct {
		Crv string `json:"crv"`
		Kid string `json:"kid"`
		X   string `json:"x"`
	} `json:"keys"`
}

func (s keySet) byID() map[string]ed25519.PublicKey {
	keys := map[string]ed25519.PublicKey{}
	for _, key := range s.Keys {
		x, err := base64.RawURLEncoding.DecodeString(key.X)
		if err == nil && key.Crv == "Ed25519" && len(x) == ed25519.PublicKeySize {
			keys[key.Kid] = x
		}
	}
	return keys
}

func decodePart(part string, into any) bool {
	text, err := base64.RawURLEncoding.DecodeString(part)
	return err == nil && json.Unmarshal(text, into) == nil
}

func invalidPass(why string) error { return fmt.Errorf("%w: %s", ErrInvalidPass, why) }
