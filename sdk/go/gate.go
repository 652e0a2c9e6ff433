package vez

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A server may hang up on huge headers, which would look like an outage and so fail open.
const maxForwardedBytes = 16 << 10

// GateConfig says which gate to ask. URL and Sale are required.
type GateConfig struct {
	// URL is where your server reaches Vez. It may have a path prefix.
	URL string
	// Sale is a sale's id or alias.
	Sale string
	// Origin is the shop's own origin as visitors see it, such as `https://loja.example`. Set it
	// behind a proxy that ends TLS. The default is the request's origin.
	Origin string
	// FailOpen admits everyone while Vez is down. It is off by default. An overloaded Vez looks like
	// one that is down, so this can admit a crowd at its peak.
	FailOpen bool
	// Timeout is how long to wait for Vez. The default is 2 seconds.
	Timeout time.Duration
	// OnError gets the reason when the gate gives no verdict. The default writes it to the standard
	// logger.
	OnError func(error)
	// Transport replaces the package's own HTTP transport.
	Transport http.RoundTripper
}

// Admission says why a request got through the gate.
//
// A field is zero where it does not apply, as when a bypass rule admitted the request.
type Admission struct {
	// Sale is the sale's id.
	Sale string
	// Place is the number of the visitor's place. A buyer from the waitlist has none.
	Place int
	// Hold is the id of the visitor's open hold, or of the one just bought.
	Hold string
	// FailedOpen says whether the request got through only because Vez was down and FailOpen is on.
	FailedOpen bool
}

// AdmissionFrom gives the Admission in a request's context. It gives false if the request has not been
// through a gate.
func AdmissionFrom(ctx context.Context) (Admission, bool) {
	admission, ok := ctx.Value(admissionKey{}).(Admission)
	return admission, ok
}

// NewGate makes net/http middleware that lets only admitted requests reach your handler.
//
// Before each request it asks Vez's gate, `GET /v1/gate/{sale}`. Your handler reads the Admission with
// AdmissionFrom.
//
// The visitor gets:
//
//   - Your page, if Vez or one of its bypass rules admits them.
//   - 303 to the sale's page, if it is not their turn.
//   - 503, if Vez is unreachable, answers 5xx or takes longer than Timeout. With FailOpen, they get
//     your page.
//   - 502, if Vez gives any other answer, as for an unknown sale.
//   - 400, if the headers to forward are over 16 KiB or have a control character.
//
// The gate needs Vez's cookie. So serve Vez under a path of the shop's host, or on a subdomain with
// `cookie_domain` set and the shop in `allowed_origins`. The middleware forwards only the cookies
// whose names start with "vez", and also `Authorization` and `Vez-Staff-Key`. For bypass rules by
// network, Vez's `trusted_proxies` must have the shop's server and its proxies.
//
// Keep your sign-in and your webhooks' routes outside the gate.
func NewGate(config GateConfig) (func(http.Handler) http.Handler, error) {
	address, err := baseURL(config.URL, "")
	if err != nil {
		return nil, err
	}
	path, err := fill("/v1/gate/%s", config.Sale)
	if err != nil {
		return nil, err
	}
	if config.OnError == nil {
		config.OnError = func(err error) { log.Print(err) }
	}
	g := &gate{config: config, url: address + path, http: newHTTPClient(config.Transport, config.Timeout, 2*time.Second)}
	if config.Origin != "" {
		if _, err = baseURL(config.Origin, ""); err != nil {
			return nil, err
		}
		g.origin, _ = url.Parse(config.Origin)
	}
	return g.wrap, nil
}

type admissionKey struct{}

type gate struct {
	config GateConfig
	url    string
	origin *url.URL
	http   *http.Client
}

// A verdict has an admission, or else a status to answer with.
type verdict struct {
	admission *Admission
	status    int
	location  string
}

func (g *gate) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := g.judge(r)
		if v.admission != nil {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), admissionKey{}, *v.admission)))
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		if v.location != "" {
			w.Header().Set("Location", v.location)
		}
		http.Error(w, http.StatusText(v.status), v.status)
	})
}

func (g *gate) judge(r *http.Request) verdict {
	question, err := http.NewRequestWithContext(r.Context(), http.MethodGet, g.url, nil)
	header := g.forwarded(r)
	if err != nil || !isSendable(header) {
		return verdict{status: http.StatusBadRequest}
	}
	question.Header = header
	answer, err := g.http.Do(question)
	if err != nil {
		// A visitor can end the context, by closing half of the connection.
		if r.Context().Err() != nil {
			return verdict{status: http.StatusServiceUnavailable}
		}
		g.config.OnError(fmt.Errorf("vez: the gate did not answer: %w", err))
		return g.outage()
	}
	defer answer.Body.Close()
	// Only a drained connection is used again.
	_, _ = io.Copy(io.Discard, io.LimitReader(answer.Body, maxReplyBytes))

	field := answer.Header.Get
	if answer.StatusCode == http.StatusNoContent {
		place, _ := strconv.Atoi(field("Vez-Place"))
		return verdict{admission: &Admission{Sale: field("Vez-Sale"), Place: place, Hold: field("Vez-Hold")}}
	}
	if answer.StatusCode == http.StatusUnauthorized && field("Location") != "" {
		return verdict{status: http.StatusSeeOther, location: field("Location")}
	}
	g.config.OnError(fmt.Errorf("vez: the gate answered %d", answer.StatusCode))
	if answer.StatusCode >= 500 {
		return g.outage()
	}
	return verdict{status: http.StatusBadGateway}
}

func (g *gate) outage() verdict {
	if g.config.FailOpen {
		return verdict{admission: &Admission{FailedOpen: true}}
	}
	return verdict{status: http.StatusServiceUnavailable}
}

func (g *gate) forwarded(r *http.Request) http.Header {
	scheme, host := "http", r.Host
	if g.origin != nil {
		scheme, host = g.origin.Scheme, g.origin.Host
	} else if r.TLS != nil {
		scheme = "https"
	}
	// Unlike URL, RequestURI is not changed by http.StripPrefix.
	uri := r.RequestURI
	if uri == "" {
		uri = r.URL.RequestURI()
	}
	header := http.Header{}
	for name, value := range map[string]string{
		"Cookie":             ownCookies(r),
		"Authorization":      r.Header.Get("Authorization"),
		"Vez-Staff-Key":      r.Header.Get("Vez-Staff-Key"),
		"X-Forwarded-Proto":  scheme,
		"X-Forwarded-Host":   host,
		"X-Forwarded-Uri":    uri,
		"X-Forwarded-Method": r.Method,
		"X-Forwarded-For":    hops(r),
	} {
		if value != "" {
			header.Set(name, value)
		}
	}
	return header
}

func ownCookies(r *http.Request) string {
	var kept []string
	for _, cookie := range strings.Split(strings.Join(r.Header.Values("Cookie"), ";"), ";") {
		if cookie = strings.Trim(cookie, " \t"); strings.HasPrefix(cookie, "vez") {
			kept = append(kept, cookie)
		}
	}
	return strings.Join(kept, "; ")
}

func hops(r *http.Request) string {
	peer, _, err := net.SplitHostPort(r.RemoteAddr)
	if err != nil {
		peer = r.RemoteAddr
	}
	// With no last hop, Vez would believe whatever address the visitor wrote.
	if peer == "" || peer == "@" {
		peer = "unknown"
	}
	if earlier := strings.Join(r.Header.Values("X-Forwarded-For"), ", "); earlier != "" {
		return earlier + ", " + peer
	}
	return peer
}

// isSendable is asked first, since the client's refusal cannot be told from an outage.
func isSendable(header http.Header) bool {
	text := ""
	for _, values := range header {
		text += values[0]
	}
	isControl := func(r rune) bool { return (r < ' ' && r != '\t') || r == 0x7f }
	return len(text) <= maxForwardedBytes && strings.IndexFunc(text, isControl) < 0
}
