package vez

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"
)

// Vez refuses an account beyond these.
const (
	maxAccountBytes = 254
	maxAccountLife  = 24 * time.Hour
)

// SignAccount makes a token that vouches for a signed-in customer. It makes no request.
//
// A sale with `identity: [account]` sends visitors to its `account_url`. Sign the customer in there,
// and send them back with this token through PageURL. In the API, the token is the `account` of a
// join.
//
//   - `sale` is the id or alias of the one sale that accepts the token.
//   - `account` is your own id for the customer. It has 1 to 254 bytes of UTF-8.
//   - `life` is how long the token lasts, from a second to a day. Zero means an hour.
//
// A value outside these limits is an error. The token is an HS256 JWT with the claims `sub`, `aud` and
// `exp`. Its key is the SHA-256 of the shop key.
func (c *Client) SignAccount(sale, account string, life time.Duration) (string, error) {
	if life == 0 {
		life = time.Hour
	}
	// JSON would turn all invalid bytes into one character, and so two customers into one.
	if account == "" || len(account) > maxAccountBytes || !utf8.ValidString(account) {
		return "", errors.New("vez: an account has 1 to 254 bytes of UTF-8")
	}
	if life < time.Second || life > maxAccountLife {
		return "", errors.New("vez: an account's life is from a second to a day")
	}
	var claims bytes.Buffer
	encoder := json.NewEncoder(&claims)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Sub string `json:"sub"`
		Aud string `json:"aud"`
		Exp int64  `json:"exp"`
	}{account, sale, now().Add(life).Unix()})
	if err != nil {
		return "", err
	}
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode(bytes.TrimSpace(claims.Bytes()))
	mac := hmac.New(sha256.New, c.accountKey[:])
	mac.Write([]byte(signed))
	return signed + "." + encode(mac.Sum(nil)), nil
}

// PageOptions is what the address of a sale's page can carry. All of it is optional.
type PageOptions struct {
	// AccountToken comes from SignAccount.
	AccountToken string
	// ReturnTo is where the visitor goes at their turn. If `return_to` came in the query of your
	// `account_url`, hand it back here.
	ReturnTo string
	// Invite is an invite code. If `invite` came in the query of your `account_url`, hand it back
	// here.
	Invite string
}

// PageURL gives the address of a sale's page, as visitors reach it. It makes no request.
func (c *Client) PageURL(sale string, options PageOptions) string {
	address, separator := c.publicURL+"/s/"+url.PathEscape(sale), "?"
	for _, field := range [][2]string{{"account", options.AccountToken}, {"return_to", options.ReturnTo}, {"invite", options.Invite}} {
		if field[1] != "" {
			address += separator + field[0] + "=" + strings.ReplaceAll(url.QueryEscape(field[1]), "+", "%20")
			separator = "&"
		}
	}
	return address
}
