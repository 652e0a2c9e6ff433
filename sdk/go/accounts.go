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

// SignAccount vouches for a signed-in customer, in one sale or alias. A life of 0 means an hour.
// It makes no request.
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
	ReturnTo     string
	Invite       string
}

// PageURL gives the address of a sale's page.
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
