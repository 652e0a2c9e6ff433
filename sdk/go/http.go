package vez

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 4 * time.Second
	// A buyer is usually waiting, so a longer Retry-After is an error at once.
	maxRetryAfter = 30 * time.Second
	// Far above any reply of Vez's.
	maxReplyBytes = 4 << 20
)

// Error says that a call was refused, or got no usable reply. Branch on Code.
type Error struct {
	// Status is the HTTP status, or 0 if no reply came.
	Status int `json:"-"`
	// Code is one of the API's error codes, or one of the SDK's two. "unreachable" means that no reply
	// came, so the call may have taken effect. "unexpected_reply" means that the reply was not Vez's,
	// such as a proxy's error page.
	Code string `json:"code"`
	// Detail is an explanation for people. Its wording may change.
	Detail string `json:"detail"`
	// Field is the request's field that is at fault, if there is one.
	Field string `json:"field"`
	cause error
}

// Error gives the code and the detail.
func (e *Error) Error() string { return "vez: " + e.Code + ": " + e.Detail }

// Unwrap gives the reason why Vez was unreachable.
func (e *Error) Unwrap() error { return e.cause }

// The tests replace these.
var (
	now   = time.Now
	after = time.After
)

// The default transport keeps two idle connections, too few for a gate in a rush.
var sharedTransport = &http.Transport{MaxIdleConnsPerHost: 128, IdleConnTimeout: 30 * time.Second}

type api struct {
	url     string
	key     string
	retries int
	http    *http.Client
}

type request struct {
	method string
	// route has a %s for each of ids.
	route          string
	ids            []string
	body           any
	idempotencyKey string
}

type reply struct {
	status     int
	body       []byte
	retryAfter time.Duration
}

func call[T any](ctx context.Context, a api, r request) (*T, error) {
	answer, err := a.send(ctx, r)
	if err != nil {
		return nil, err
	}
	result, problem := new(T), &Error{Status: answer.status}
	if answer.status/100 == 2 && json.Unmarshal(answer.body, result) == nil {
		return result, nil
	}
	if json.Unmarshal(answer.body, problem) != nil || problem.Code == "" {
		problem.Code = "unexpected_reply"
		problem.Detail = fmt.Sprintf("HTTP %d with a body that is not Vez's", answer.status)
	}
	return nil, problem
}

func (a api) send(ctx context.Context, r request) (reply, error) {
	path, err := fill(r.route, r.ids...)
	if err != nil {
		return reply{}, err
	}
	header, body, err := a.encode(r)
	if err != nil {
		return reply{}, err
	}
	for retry, backoff := 0, firstBackoff; ; retry++ {
		answer, err := a.try(ctx, r.method, path, header, body)
		isFinal := err == nil && !isRetried(answer.status)
		if isFinal || retry >= a.retries || answer.retryAfter > maxRetryAfter {
			return answer, err
		}
		select {
		case <-after(answer.retryAfter + jitter(backoff)):
		case <-ctx.Done():
			return reply{}, unreachable(ctx.Err())
		}
		if backoff < maxBackoff {
			backoff *= 2
		}
	}
}

func (a api) encode(r request) (http.Header, []byte, error) {
	header := http.Header{}
	if a.key != "" {
		header.Set("Authorization", "Bearer "+a.key)
	}
	if r.method != http.MethodPost {
		return header, nil, nil
	}
	if r.idempotencyKey == "" {
		random := make([]byte, 16)
		if _, err := rand.Read(random); err != nil {
			return nil, nil, err
		}
		r.idempotencyKey = hex.EncodeToString(random)
	}
	header.Set("Idempotency-Key", r.idempotencyKey)
	header.Set("Content-Type", "application/json")
	body, err := json.Marshal(r.body)
	return header, body, err
}

func (a api) try(ctx context.Context, method, path string, header http.Header, body []byte) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, method, a.url+path, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	req.Header = header.Clone()
	res, err := a.http.Do(req)
	if err != nil {
		return reply{}, unreachable(err)
	}
	defer res.Body.Close()
	text, err := io.ReadAll(io.LimitReader(res.Body, maxReplyBytes))
	if err != nil {
		return reply{}, unreachable(err)
	}
	return reply{res.StatusCode, text, retryAfter(res.Header.Get("Retry-After"))}, nil
}

func unreachable(cause error) error {
	return &Error{Code: "unreachable", Detail: cause.Error(), cause: cause}
}

func isRetried(status int) bool {
	return status == 429 || status == 502 || status == 503 || status == 504
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil && date.After(now()) {
		return date.Sub(now())
	}
	return 0
}

// jitter avoids math/rand, which before Go 1.20 gives every process the same numbers.
func jitter(backoff time.Duration) time.Duration {
	n, err := rand.Int(rand.Reader, big.NewInt(int64(backoff/2)))
	if err != nil {
		return backoff
	}
	return backoff/2 + time.Duration(n.Int64())
}

func fill(route string, ids ...string) (string, error) {
	escaped := make([]any, len(ids))
	for i, id := range ids {
		// No escaping keeps these from leading to another route.
		if id == "" || id == "." || id == ".." {
			return "", &Error{Status: 400, Code: "invalid_request", Detail: strconv.Quote(id) + " is not an id"}
		}
		escaped[i] = url.PathEscape(id)
	}
	return fmt.Sprintf(route, escaped...), nil
}

// baseURL checks the first of these that is not empty.
func baseURL(address, fallback string) (string, error) {
	if address == "" {
		address = fallback
	}
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || strings.ContainsAny(address, "?#") {
		return "", errors.New("vez: expected an http or https URL with no query")
	}
	return strings.TrimRight(address, "/"), nil
}

func newHTTPClient(transport http.RoundTripper, timeout, defaultTimeout time.Duration) *http.Client {
	if transport == nil {
		transport = sharedTransport
	}
	if timeout <= 0 {
		timeout = defaultTimeout
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: stay}
}
