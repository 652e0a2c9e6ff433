package vez

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
)

// pacerReply tells `vez pace` how a call ended. What a status or a header means is for it to decide.
type pacerReply struct {
	Index      int               `json:"reply"`
	Verdict    Verdict           `json:"verdict,omitempty"`
	RetryAfter float64           `json:"retry_after,omitempty"`
	Status     int               `json:"status,omitempty"`
	Headers    map[string]string `json:"headers,omitempty"`
	Body       string            `json:"body,omitempty"`
}

// connections says how far net/http got. An error alone does not say whether a timeout came while
// connecting, or whether a refusal came after a redirect.
type connections struct{ asked, got atomic.Bool }

func traceConnections(ctx context.Context) (context.Context, *connections) {
	seen := &connections{}
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { seen.asked.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { seen.got.Store(true) },
	}), seen
}

func replyTo(response *http.Response, body []byte, err error, seen *connections) pacerReply {
	var reply pacerReply
	if response != nil && isStatus(response.StatusCode) {
		reply = pacerReply{Status: response.StatusCode, Headers: hints(response.Header)}
	} else {
		reply = statusIn(err)
	}
	switch {
	case err != nil && reply.Status < 300:
		reply.Verdict = verdictOf(err, seen)
	case reply.Status == 0:
		reply.Verdict = Sent
	case reply.Status < 300 && isJSON(response):
		reply.Body = strings.ToValidUTF8(string(body), "")
	}
	return reply
}

func isStatus(number int) bool { return 100 <= number && number < 600 }

func hints(header http.Header) map[string]string {
	kept := map[string]string{}
	for name, values := range header {
		if name = strings.ToLower(name); strings.Contains(name, "limit") || name == "retry-after" || name == "date" {
			kept[name] = strings.Join(values, ", ")
		}
	}
	return kept
}

// statusIn finds a response or a status in a provider's error. These share field names, but no interface.
func statusIn(err error) pacerReply {
	for ; err != nil; err = errors.Unwrap(err) {
		if response := responseIn(fieldOf(err, "Response")); response != nil && isStatus(response.StatusCode) {
			return pacerReply{Status: response.StatusCode, Headers: hints(response.Header)}
		}
		for _, name := range []string{"StatusCode", "HTTPStatusCode", "Status"} {
			if status, _ := fieldOf(err, name).(int); isStatus(status) {
				return pacerReply{Status: status}
			}
		}
	}
	return pacerReply{}
}

func fieldOf(err error, name string) any {
	value := reflect.Indirect(reflect.ValueOf(err))
	if value.Kind() != reflect.Struct {
		return nil
	}
	if field, ok := value.Type().FieldByName(name); ok {
		if found, err := value.FieldByIndexErr(field.Index); err == nil && found.CanInterface() {
			return found.Interface()
		}
	}
	return nil
}

func verdictOf(err error, seen *connections) Verdict {
	var request *url.Error
	isRequest := errors.As(err, &request) && request.Op != "parse"
	isTimeout := errors.Is(err, context.DeadlineExceeded)
	switch {
	case !seen.got.Load() && (wasConnecting(err) || seen.asked.Load() && (isRequest || isTimeout)):
		return Unreachable
	case isTimeout, isRequest && !isBadRequest(request),
		wraps[*net.OpError](err), wraps[*net.DNSError](err),
		errors.Is(err, io.ErrUnexpectedEOF) && seen.got.Load():
		return Unknown
	}
	return Failed
}

func wasConnecting(err error) bool {
	var operation *net.OpError
	if errors.As(err, &operation) && (operation.Op == "dial" || operation.Op == "proxyconnect") {
		return true
	}
	return wraps[*net.DNSError](err) || wraps[tls.RecordHeaderError](err) || wraps[x509.HostnameError](err) ||
		wraps[x509.UnknownAuthorityError](err) || wraps[x509.CertificateInvalidError](err) ||
		says(err, "TLS handshake timeout", "server gave HTTP response to HTTPS client")
}

func isBadRequest(err error) bool {
	return says(err, "unsupported protocol scheme", "no Host in request URL", "invalid header field")
}

// says is for the errors to which net/http gives no type.
func says(err error, texts ...string) bool {
	var request *url.Error
	if errors.As(err, &request) && request.Err != nil {
		for _, text := range texts {
			if strings.Contains(request.Err.Error(), text) {
				return true
			}
		}
	}
	return false
}

func wraps[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}
