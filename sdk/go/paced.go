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
	// Default leaves the verdict to the SDK.
	Default Verdict = ""
	// Sent is a success.
	Sent Verdict = "sent"
	// Throttled means too fast. The item is tried again, and uses no attempt.
	Throttled Verdict = "throttled"
	// Retry means that the receiver failed. The item is tried again.
	Retry Verdict = "retry"
	// Failed is final.
	Failed Verdict = "failed"
	// Unreachable means that the request never left. The item is tried again.
	Unreachable Verdict = "unreachable"
	// Unknown means that it may have arrived. The item is tried again only with Idempotent.
	Unknown Verdict = "unknown"
	// Unauthorized means that the credentials were refused. Several in a row end the run.
	Unauthorized Verdict = "unauthorized"
)

// PacedConfig has the options of Paced. A zero value is the default.
type PacedConfig struct {
	// Rate is a ceiling, such as "100/s".
	Rate string
	// Concurrency is the most calls at once.
	Concurrency int
	// MaxAttempts is for each item. Throttled tries do not count.
	MaxAttempts int
	// Deadline is how long after its first try an item may still be tried again.
	Deadline time.Duration
	// Idempotent says that an item which may have arrived can be sent again.
	Idempotent bool
	// GiveUpAfter ends the run once the receiver has accepted nothing for this long.
	GiveUpAfter time.Duration
	// Timeout ends the context of a call that takes longer.
	Timeout time.Duration
	// Classify gets what a call returned, on that call's goroutine. It gives a verdict or Default, and
	// how long the receiver asked to wait, or 0.
	Classify func(value any, err error) (Verdict, time.Duration)
	// Args has any other options of `vez pace`.
	Args []string
	// Binary is "vez", on the PATH, by default.
	Binary string
}

// PacedResult says how an item ended.
type PacedResult[T, V any] struct {
	Item T
	// Index counts items from 0.
	Index int
	// Outcome is Sent, Failed, or Unknown if it may have arrived.
	Outcome Verdict
	// Attempts counts its calls, throttled ones included.
	Attempts int
	// Value and Err are what the last call returned. Close the body of an *http.Response.
	Value V
	Err   error
}

// PacedError says that Paced ended early.
type PacedError[T any] struct {
	// Reason is down, unauthorized, classify (it gave a bad verdict), usage (an option is wrong, and no
	// item was taken) or crashed.
	Reason string
	Detail string
	// Unfinished has the items that were taken and got no result, in order.
	Unfinished []T
}

func (e *PacedError[T]) Error() string {
	return fmt.Sprintf("vez: %s: %s (unfinished items: %d)", e.Reason, e.Detail, len(e.Unfinished))
}

// Paced calls call for each item, as fast as the receiver allows, until items is closed. It retries
// what is safe. Each call has its own goroutine, and must obey its context. Paced calls each with the
// results as they end, on the caller's goroutine. If the receiver stays down or refuses the
// credentials, it fails with a *PacedError[T].
//
// An error from each, or the end of ctx, cancels the calls in flight, and is returned once they have
// ended. Paced can return before it has read all the items, so whatever writes them must be able to
// give up.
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
