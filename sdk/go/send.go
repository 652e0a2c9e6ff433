package vez

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	// How long the command gets to obey each signal.
	signalGrace = 2 * time.Second
	// Enough for the closing summary.
	keptLogBytes = 4096
)

// SendConfig says where and how to send.
type SendConfig struct {
	// URL is where each item goes. Other users of the machine can see it in `ps`.
	URL string
	// Headers go with each request. They reach the command through its environment, so they
	// may be secret.
	Headers map[string]string
	// Rate is a ceiling, such as "100/s". The default is none.
	Rate string
	// Args has any other options of `vez send`. Other users of the machine can see them in `ps`.
	Args []string
	// Binary is the path of the `vez` command. The default is `vez` on the `PATH`.
	Binary string
}

// SendResult says how one item of Send ended.
type SendResult struct {
	// Line is the item's position in the input, from 1.
	Line int `json:"line"`
	// ID is the item's own `id`, if it is an object that has one.
	ID json.RawMessage `json:"id"`
	// Outcome is "sent", "failed", or "unknown" if the item may have arrived.
	Outcome string `json:"outcome"`
	// Status is the HTTP status of the reply to its last try, if there was a reply.
	Status int `json:"status"`
	// Attempts is the number of its tries in this run, throttled ones included.
	Attempts int `json:"attempts"`
	// Body is the body of that reply.
	Body string `json:"body"`
	// Error says why the item is not "sent".
	Error string `json:"error"`
}

// SendError says that `vez send` did not send every item. Its Reason is one of these:
//
//   - "failed" (exit status 1): some items are "failed" or "unknown", or the state file could not be
//     written.
//   - "usage" (2): an option is wrong, and nothing was sent.
//   - "stopped" (75): it stopped early. If Args has `--state`, send the same items again to resume.
//   - "crashed": any other exit status.
type SendError struct {
	// Status is the command's exit status, or -1 if a signal ended it.
	Status int
	// Reason is what the exit status means.
	Reason string
	// Detail is the end of the command's standard error.
	Detail string
}

// Error gives the exit status, the reason and the detail.
func (e *SendError) Error() string {
	return fmt.Sprintf("vez send ended with status %d (%s): %s", e.Status, e.Reason, e.Detail)
}

// Send POSTs each item as JSON, as fast as the receiver allows.
//
// It runs the command `vez send`, and needs no server. It reads `items` until you close the channel,
// and calls the function `each` with every result as it ends.
//
// After the last result, it returns a *SendError unless every item was sent.
//
// To stop early, end the context or return an error from `each`. Send then ends the command, and
// returns that error. An item that is not JSON does the same. Send can return before it has read all
// the items, so whatever writes them must be able to give up.
func Send[T any](ctx context.Context, config SendConfig, items <-chan T, each func(SendResult) error) error {
	command, err := config.command()
	if err != nil {
		return err
	}
	var stderr tail
	command.Stderr = &stderr
	stdin, err := command.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	exited, fed := make(chan struct{}), make(chan error, 1)
	go stopWhenDone(running, command.Process, exited)
	go func() {
		err := feed(running, stdin, items)
		if err != nil {
			// Closing its input instead would pass off a part of the batch as the whole.
			stop()
		}
		fed <- err
	}()
	readErr := readResults(stdout, each)
	if readErr != nil {
		stop()
		stdout.Close()
	}
	waitErr := command.Wait()
	close(exited)
	stop()

	for _, err := range []error{readErr, <-fed} {
		if err != nil {
			return err
		}
	}
	if waitErr != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return exitError(waitErr, stderr)
}

func (c SendConfig) command() (*exec.Cmd, error) {
	var lines []string
	for name, value := range c.Headers {
		if strings.ContainsAny(name+value, "\r\n") {
			return nil, errors.New("vez: a header has a line break")
		}
		lines = append(lines, name+": "+value)
	}
	args := []string{"send", "-", "--format=lines"}
	if c.URL != "" {
		args = append(args, "--url="+c.URL)
	}
	if c.Rate != "" {
		args = append(args, "--rate="+c.Rate)
	}
	binary, err := findBinary(c.Binary)
	if err != nil {
		return nil, err
	}
	command := exec.Command(binary, append(args, c.Args...)...)
	// Other users can see a command's arguments, but not its environment.
	command.Env = append(os.Environ(), "VEZ_HEADER="+strings.Join(lines, "\n"))
	return command, nil
}

// feed fails only for an item that is not JSON. If the pipe breaks, the exit status says why.
func feed[T any](ctx context.Context, pipe io.WriteCloser, items <-chan T) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case item, ok := <-items:
			// A writer that gave up with the context may have closed the channel.
			if ctx.Err() != nil {
				return nil
			}
			if !ok {
				pipe.Close()
				return nil
			}
			line, err := json.Marshal(item)
			if err != nil {
				return err
			}
			if _, err := pipe.Write(append(line, '\n')); err != nil {
				return nil
			}
		}
	}
}

func readResults(pipe io.Reader, each func(SendResult) error) error {
	reader := bufio.NewReader(pipe)
	for {
		line, err := reader.ReadBytes('\n')
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		var result SendResult
		if err := json.Unmarshal(line, &result); err != nil {
			return err
		}
		if err := each(result); err != nil {
			return err
		}
	}
}

func stopWhenDone(ctx context.Context, process *os.Process, exited <-chan struct{}) {
	<-ctx.Done()
	// The first signal waits for the requests in flight, and the second gives them up.
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGTERM, os.Kill} {
		_ = process.Signal(signal)
		select {
		case <-exited:
			return
		case <-time.After(signalGrace):
		}
	}
}

func exitError(err error, stderr tail) error {
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return err
	}
	reason, ok := map[int]string{1: "failed", 2: "usage", 75: "stopped"}[exit.ExitCode()]
	if !ok {
		reason = "crashed"
	}
	return &SendError{exit.ExitCode(), reason, strings.TrimSpace(string(stderr))}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	if *t = append(*t, text...); len(*t) > keptLogBytes {
		*t = (*t)[len(*t)-keptLogBytes:]
	}
	return len(text), nil
}
