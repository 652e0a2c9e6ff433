package vez

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func numbers(count int) chan int {
	items := make(chan int, count)
	for len(items) < count {
		items <- len(items)
	}
	close(items)
	return items
}

func quickly(config PacedConfig) PacedConfig {
	config.Binary = os.Getenv("VEZ_BIN")
	if config.Rate == "" {
		config.Rate = "1000/s"
	}
	return config
}

func paceAll[V any](config PacedConfig, items chan int, call func(context.Context, int) (V, error)) ([]PacedResult[int, V], error) {
	var results []PacedResult[int, V]
	err := Paced(ctx, quickly(config), items, call, func(result PacedResult[int, V]) error {
		results = append(results, result)
		return nil
	})
	return results, err
}

func poster(client *http.Client, url string) func(context.Context, int) (*http.Response, error) {
	return func(ctx context.Context, _ int) (*http.Response, error) {
		return client.Do(must(http.NewRequestWithContext(ctx, "POST", url, nil)))
	}
}

type countedBody struct {
	io.ReadCloser
	once sync.Once
	open *atomic.Int32
}

func (b *countedBody) Close() error {
	b.once.Do(func() { b.open.Add(-1) })
	return b.ReadCloser.Close()
}

func TestRepeatedTriesAreClosedAndTheLastBodyOutlivesTheRun(t *testing.T) {
	long := strings.Repeat("x", 3*maxReplyBody)
	url, _ := startStub(t, canned{429, "0", long}, canned{200, "", `{"errors":[{"extensions":{"code":"THROTTLED"}}]}`}, canned{200, "", long})
	var open atomic.Int32
	peek := func(value any, _ error) (Verdict, time.Duration) {
		body := value.(*http.Response).Body
		must(body.Read(make([]byte, 9)))
		body.Close()
		return Default, 0
	}
	results := must(paceAll(PacedConfig{Classify: peek}, numbers(1), func(ctx context.Context, n int) (*http.Response, error) {
		response := must(poster(http.DefaultClient, url)(ctx, n))
		response.Header.Set("Content-Type", "application/json")
		response.Body = &countedBody{ReadCloser: response.Body, open: &open}
		open.Add(1)
		return response, nil
	}))
	defer results[0].Value.Body.Close()
	equal(t, []any{results[0].Outcome, results[0].Attempts, open.Load()}, []any{Sent, 3, int32(1)})
	equal(t, string(must(io.ReadAll(results[0].Value.Body))) == long, true)
}

func TestARequestIsTriedAgainOnlyIfSafe(t *testing.T) {
	for _, c := range []struct {
		status, attempts int
		idempotent       bool
		outcome          Verdict
	}{{400, 1, true, Failed}, {0, 1, false, Unknown}, {0, 2, true, Sent}} {
		url, seen := startStub(t, canned{status: c.status}, canned{status: 200})
		result := must(paceAll(PacedConfig{Idempotent: c.idempotent}, numbers(1), poster(http.DefaultClient, url)))[0]
		equal(t, []any{result.Outcome, result.Attempts, len(seen())}, []any{c.outcome, c.attempts, c.attempts})
	}
}

type providerError struct{ Status int }

func (providerError) Error() string { return "the provider said no" }

func TestWhatErrorsMean(t *testing.T) {
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	hangsUp, _ := startStub(t, canned{})
	closed := httptest.NewUnstartedServer(nil)
	redirects := httptest.NewServer(http.RedirectHandler("http://"+closed.Listener.Addr().String(), 303))
	defer redirects.Close()
	closed.Close()
	noNames := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.DNSError{IsNotFound: true}
	}}}

	replyOf := func(timeout time.Duration, call func(context.Context, int) (*http.Response, error)) pacerReply {
		return caller[int, *http.Response]{PacedConfig{Timeout: timeout}, call, ctx, ctx}.try(0, 0).reply
	}
	for _, c := range []struct {
		url     string
		timeout time.Duration
		verdict Verdict
	}{
		{"http://" + closed.Listener.Addr().String(), 0, Unreachable},
		{untrusted.URL, 0, Unreachable},
		{"https://" + silent.Addr().String(), 100 * time.Millisecond, Unreachable},
		{"http://" + silent.Addr().String(), 300 * time.Millisecond, Unknown},
		{hangsUp, 0, Unknown},
		{redirects.URL, 0, Unknown},
		{"htp://127.0.0.1", 0, Failed},
	} {
		equal(t, []any{c.url, replyOf(c.timeout, poster(http.DefaultClient, c.url)).Verdict}, []any{c.url, c.verdict})
	}
	equal(t, replyOf(0, poster(noNames, hangsUp)).Verdict, Unreachable)

	// With no context in the request, only the error tells.
	ofError := func(err error) pacerReply { return replyTo(nil, nil, fmt.Errorf("sending: %w", err), &connections{}) }
	equal(t, ofError(second(http.Get("http://"+closed.Listener.Addr().String()))).Verdict, Unreachable)
	equal(t, ofError(second(http.Get(untrusted.URL))).Verdict, Unreachable)
	equal(t, ofError(second(http.Get(hangsUp))).Verdict, Unknown)
	equal(t, ofError(second(os.Open(t.TempDir()+"/none"))).Verdict, Failed)
	equal(t, ofError(&providerError{429}), pacerReply{Status: 429})
	equal(t, ofError(providerError{200}), pacerReply{Status: 200, Verdict: Failed})
}

func TestSlowCallsHoldUpNoOther(t *testing.T) {
	var everyone sync.WaitGroup
	everyone.Add(40)
	results := must(paceAll(PacedConfig{}, numbers(40), func(_ context.Context, n int) (int, error) {
		everyone.Done()
		everyone.Wait()
		return 2 * n, nil
	}))
	equal(t, len(results), 40)
	for _, result := range results {
		equal(t, result, PacedResult[int, int]{result.Index, result.Index, Sent, 1, 2 * result.Index, nil})
	}
}

func TestAClassifierOverrulesTheDefault(t *testing.T) {
	verdicts := []Verdict{Throttled, Failed, "maybe"}
	config := PacedConfig{Classify: func(any, error) (verdict Verdict, wait time.Duration) {
		verdict, verdicts = verdicts[0], verdicts[1:]
		return verdict, time.Millisecond
	}}
	result := must(paceAll(config, numbers(1), identity))[0]
	equal(t, []any{result.Outcome, result.Attempts}, []any{Failed, 2})
	equal(t, second(paceAll(config, numbers(1), identity)).(*PacedError[int]).Reason, "classify")
}

func identity(_ context.Context, n int) (int, error) { return n, nil }

func TestAHaltLosesNoItem(t *testing.T) {
	for _, c := range []struct {
		status       int
		rate, reason string
	}{{401, "", "unauthorized"}, {500, "", "down"}, {200, "fast", "usage"}} {
		url, _ := startStub(t, canned{status: c.status})
		items := numbers(500)
		results, err := paceAll(PacedConfig{Rate: c.rate, GiveUpAfter: 10 * time.Millisecond}, items, poster(http.DefaultClient, url))
		var halt *PacedError[int]
		equal(t, errors.As(err, &halt), true)
		equal(t, []any{halt.Reason, len(results), len(halt.Unfinished) + len(items)}, []any{c.reason, 0, 500})
	}
}

func TestAConsumerThatStopsPullingStopsTheReading(t *testing.T) {
	items := numbers(1000)
	equal(t, Paced(ctx, quickly(PacedConfig{}), items, identity, func(PacedResult[int, int]) error {
		// Meanwhile another run does three times as much as this one may.
		must(paceAll(PacedConfig{}, numbers(450), identity))
		return io.EOF
	}), io.EOF)
	equal(t, len(items) > 850, true)
}

func TestCancellingEndsTheCallsAndTheProcess(t *testing.T) {
	cancelled, cancel := context.WithCancel(ctx)
	defer cancel()
	var running atomic.Int32
	err := Paced(cancelled, quickly(PacedConfig{}), numbers(500), func(ctx context.Context, n int) (int, error) {
		defer running.Add(-1)
		if running.Add(1) == 5 {
			cancel()
		}
		<-ctx.Done()
		return n, ctx.Err()
	}, func(PacedResult[int, int]) error { return nil })
	equal(t, []any{err, running.Load()}, []any{context.Canceled, int32(0)})
	equal(t, second(syscall.Wait4(-1, nil, syscall.WNOHANG, nil)), syscall.ECHILD)
}

func TestAMissingBinarySaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := Paced(ctx, PacedConfig{}, numbers(1), identity, nil)
	equal(t, strings.Contains(err.Error(), "cargo install"), true)
}
