package vez

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// The protocol's limit. A GraphQL error is much smaller.
const maxReplyBody = 64 * 1024

// caller makes single tries of the program's function.
type caller[T, V any] struct {
	config PacedConfig
	call   func(context.Context, T) (V, error)
	// running ends with the run. A call's context comes from outer, so that a body can outlive the run.
	outer, running context.Context
}

type try[V any] struct {
	value V
	err   error
	reply pacerReply
}

func (c caller[T, V]) try(index int, item T) try[V] {
	if err := c.running.Err(); err != nil {
		return try[V]{err: err, reply: pacerReply{Index: index, Verdict: Unreachable}}
	}
	ctx, cancel := context.WithCancel(c.outer)
	ctx, connections := traceConnections(ctx)
	finish := c.watch(cancel)
	value, err := c.call(ctx, item)
	response := responseIn(value)
	var body []byte
	if response != nil && response.Body != nil {
		body = keepBody(response, cancel)
	} else {
		defer cancel()
	}
	if timedOut := finish(); timedOut && errors.Is(err, context.Canceled) {
		err = fmt.Errorf("%v: %w", err, context.DeadlineExceeded)
	}

	reply := replyTo(response, body, err, connections)
	reply.Index = index
	if c.config.Classify != nil {
		c.classify(&reply, value, err)
	}
	return try[V]{value, err, reply}
}

func (c caller[T, V]) classify(reply *pacerReply, value V, err error) {
	if response := responseIn(value); response != nil {
		// The classifier may read and close the body, and the result still has all of it.
		if kept, ok := response.Body.(*keptBody); ok {
			var seen bytes.Buffer
			response.Body = io.NopCloser(io.TeeReader(kept.Reader, &seen))
			defer func() { kept.Reader, response.Body = io.MultiReader(&seen, kept.Reader), kept }()
		}
	}
	verdict, wait := c.config.Classify(value, err)
	if verdict != Default {
		reply.Verdict = verdict
	}
	if wait > 0 {
		reply.RetryAfter = wait.Seconds()
	}
}

// watch cancels a call at the timeout or the run's end, until finish is called. A context's own deadline
// would go on running, and cut off a body that is read later.
func (c caller[T, V]) watch(cancel func()) (finish func() (timedOut bool)) {
	finished, timedOut := make(chan struct{}), make(chan bool)
	go func() {
		var timeout <-chan time.Time
		if c.config.Timeout > 0 {
			timer := time.NewTimer(c.config.Timeout)
			defer timer.Stop()
			timeout = timer.C
		}
		select {
		case <-finished:
			timedOut <- false
		case <-c.running.Done():
			cancel()
			timedOut <- false
		case <-timeout:
			cancel()
			timedOut <- true
		}
	}()
	return func() bool {
		close(finished)
		return <-timedOut
	}
}

// keptBody is a response's whole body, though its start may have been read already.
type keptBody struct {
	io.Reader
	original io.Closer
	cancel   func()
}

func (b *keptBody) Close() error {
	defer b.cancel()
	return b.original.Close()
}

// keepBody reads a short body at once, which frees its connection, and returns it. It leaves a success
// that may be a stream unread. Either way the caller can still read it all.
func keepBody(response *http.Response, cancel func()) []byte {
	kept := &keptBody{response.Body, response.Body, cancel}
	response.Body = kept
	if response.StatusCode < 300 && response.ContentLength < 0 && !isJSON(response) {
		return nil
	}
	start, err := io.ReadAll(io.LimitReader(kept.Reader, maxReplyBody+1))
	switch {
	case err != nil:
		kept.Reader = io.MultiReader(bytes.NewReader(start), brokenReader{err})
	case len(start) > maxReplyBody:
		kept.Reader = io.MultiReader(bytes.NewReader(start), kept.Reader)
	default:
		kept.Reader = bytes.NewReader(start)
		kept.Close()
		return start
	}
	return nil
}

type brokenReader struct{ err error }

func (r brokenReader) Read([]byte) (int, error) { return 0, r.err }

func isJSON(response *http.Response) bool {
	kind, _, _ := strings.Cut(strings.ToLower(response.Header.Get("Content-Type")), ";")
	kind = strings.TrimSpace(kind)
	return strings.HasSuffix(kind, "/json") || strings.HasSuffix(kind, "+json")
}

func responseIn(value any) *http.Response {
	response, _ := value.(*http.Response)
	return response
}

// release closes a response that nobody will see.
func release(value any) {
	if response := responseIn(value); response != nil && response.Body != nil {
		response.Body.Close()
	}
}
