package vez

import (
	"context"
	"fmt"
	"strconv"
	"time"
)

// Verdict says what a call means for its item and for the pace.
type Verdict string

const (
	// Default leaves the decision to Vez.
	Default Verdict = ""
	// Sent means that the call worked.
	Sent Verdict = "sent"
	// Throttled means that the call was too fast. The item is tried again, and uses no attempt.
	Throttled Verdict = "throttled"
	// Retry means that the receiver failed. The item is tried again.
	Retry Verdict = "retry"
	// Failed means that the receiver refused the item. It is not tried again.
	Failed Verdict = "failed"
	// Unreachable means that the request never left. The item is tried again.
	Unreachable Verdict = "unreachable"
	// Unknown means that the request may have arrived. The item is tried again only with Idempotent.
	Unknown Verdict = "unknown"
	// Unauthorized means that the receiver refused the credentials. The item is set aside, and fails
	// if a later call gets through. Several in a row end the run.
	Unauthorized Verdict = "unauthorized"
)

// PacedConfig has the options of Paced. A field's zero value means its default.
type PacedConfig struct {
	// Rate is a ceiling, such as "100/s". The pace starts there. The default is none.
	Rate string
	// Concurrency is the most calls at once. Below that, Vez allows what the pace needs. The default
	// is 4096.
	Concurrency int
	// MaxAttempts is the most calls for one item. Throttled calls do not count. The default is 8.
	MaxAttempts int
	// Deadline is how long after its first call an item may still be tried again. The default is an
	// hour.
	Deadline time.Duration
	// Idempotent says that a repeated call does no harm, so an item that may have arrived can go
	// again. It is off by default.
	Idempotent bool
	// GiveUpAfter ends the run once the receiver has accepted nothing for this long. The default is 5
	// minutes.
	GiveUpAfter time.Duration
	// Timeout is the time limit of each call. It ends the call's context. The call is then Unknown, or
	// Unreachable if it was still connecting. The default is no limit.
	Timeout time.Duration
	// Classify gives your own verdict on a call, for a provider that reports a limit in its own way.
	// It gets what the call returned, and may read a response's body. It runs on that call's
	// goroutine, so several can run at once. It returns a verdict or Default, and the time to wait or
	// 0.
	Classify func(value any, err error) (Verdict, time.Duration)
	// Args has any other options of `vez pace`, such as a fixed pace.
	Args []string
	// Binary is the path of the `vez` command. The default is `vez` on the `PATH`.
	Binary string
}

// PacedResult says how one item of Paced ended.
type PacedResult[T, V any] struct {
	// Item is the item, as you gave it.
	Item T
	// Index is its position in the input, from 0.
	Index int
	// Outcome is Sent, Failed, or Unknown if the item may have arrived.
	Outcome Verdict
	// Attempts is the number of its calls, throttled ones included.
	Attempts int
	// Value is what its last call returned. A response with status 400 is Failed, and is here too. You
	// close the body of an *http.Response, and can read it whole even after Paced returns. Vez closes
	// the responses that you do not get.
	Value V
	// Err is the error that its last call returned.
	Err error
}

// PacedError says that Paced ended before every item had a result. Its Reason is one of these:
//
//   - "down": the receiver accepted nothing for GiveUpAfter.
//   - "unauthorized": the receiver keeps refusing the credentials.
//   - "classify": Classify gave a bad verdict. That call counts as Unknown.
//   - "usage": an option is wrong, and nothing was sent.
//   - "crashed": the command ended by surprise. Calls that were running may have arrived.
type PacedError[T any] struct {
	// Reason says why the run ended.
	Reason string
	// Detail is an explanation for people.
	Detail string
	// Unfinished has the items that were taken and got no result, in their order. Some of them may have
	// been tried.
	Unfinished []T
}

// Error gives the reason, the detail and the number of unfinished items.
func (e *PacedError[T]) Error() string {
	return fmt.Sprintf("vez: %s: %s (unfinished items: %d)", e.Reason, e.Detail, len(e.Unfinished))
}

// Paced calls your function for each item, as fast as the receiver allows.
//
// It finds the rate limit, obeys the receiver's hints, and retries what is safe to retry. It runs the
// command `vez pace`, and needs no server. Your items never leave your program.
//
// `call` is your function. Each call has its own goroutine, and must pass its context to the request:
// that is how Timeout and cancelling work, and how Vez knows whether a connection was made. Close
// `items` after the last one. The function `each` gets every result, on your goroutine.
//
// Results come in the order in which they end. It reads about 16 items ahead of the calls, and reading
// stops while you take no results. A failed item is a result, not an error. If the run cannot go on,
// Paced returns a *PacedError[T] after the last result.
//
// Make one request in your function, since a retry calls all of it again. Turn off your client
// library's own retries, because they hide refusals from the pacer. Paced adds no `Idempotency-Key`
// and keeps no state file, so record the results yourself if a run must resume after a crash.
//
// Unless Classify gives its own Verdict, Vez reads the end of a call like this:
//
//   - An *http.Response is an HTTP reply, which Vez reads as `vez send` does. You can still read its
//     whole body.
//   - Any other value with no error is Sent.
//   - An error with a field `Response`, StatusCode, HTTPStatusCode or Status is that HTTP reply, but
//     never a success.
//   - A refused connection, a DNS or TLS failure, or a timeout while connecting is Unreachable.
//   - Any other timeout or a lost connection is Unknown.
//   - Any other error is Failed.
//
// These rules also apply to the errors that an error wraps.
//
// To stop early, end the context or return an error from `each`. Paced cancels the running calls,
// waits for them, and returns that error. Those calls get no result, and may have arrived. Paced can
// return before it has read all the items, so whatever writes them must be able to give up.
func Paced[T, V any](
	ctx context.Context, config PacedConfig, items <-chan T,
	call func(context.Context, T) (V, error), each func(PacedResult[T, V]) error,
) error {
	pacer, err := startPacer(config.Binary, config.args())
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	run := &pacedRun[T, V]{
		caller:     caller[T, V]{config: config, call: call, outer: ctx, running: running},
		pacer:      pacer,
		unfinished: map[int]*pacedItem[T, V]{},
		landed:     make(chan try[V]),
	}
	results := make(chan PacedResult[T, V])
	go func() {
		defer close(results)
		run.work(items, results)
		stop()
		run.tidyUp()
	}()
	defer func() {
		stop()
		for result := range results {
			release(result.Value)
		}
	}()

	for result := range results {
		if err := each(result); err != nil {
			return err
		}
	}
	return run.err
}

func (c PacedConfig) args() []string {
	args := append([]string{"pace"}, c.Args...)
	add := func(isGiven bool, option string) {
		if isGiven {
			args = append(args, option)
		}
	}
	add(c.Rate != "", "--rate="+c.Rate)
	add(c.Concurrency != 0, "--concurrency="+strconv.Itoa(c.Concurrency))
	add(c.MaxAttempts != 0, "--max-attempts="+strconv.Itoa(c.MaxAttempts))
	add(c.Deadline != 0, fmt.Sprintf("--deadline=%dms", c.Deadline.Milliseconds()))
	add(c.GiveUpAfter != 0, fmt.Sprintf("--give-up-after=%dms", c.GiveUpAfter.Milliseconds()))
	add(c.Idempotent, "--idempotent")
	return args
}
