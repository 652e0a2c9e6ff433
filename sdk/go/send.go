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
	// URL is where each item goes.
	URL string
	// Headers stay off the command line, so they may be secret.
	Headers map[string]string
	// Rate is a ceiling, such as "100/s".
	Rate string
	// Args has any other options of `vez send`.
	Args []string
	// Binary is "vez", on the PATH, by default.
	Binary string
}

// SendResult says how an item ended.
type SendResult struct {
	// Line counts items from 1.
	Line int             `json:"line"`
	ID   json.RawMessage `json:"id"`
	// Outcome is sent, failed, or unknown if it may have arrived.
	Outcome  string `json:"outcome"`
	Status   int    `json:"status"`
	Attempts int    `json:"attempts"`
	Body     string `json:"body"`
	Error    string `json:"error"`
}

// SendError says that `vez send` did not send everything.
type SendError struct {
	// Status is the exit status, or -1 if a signal ended it.
	Status int
	// Reason is failed (some items were not sent), usage (nothing was), stopped (it ended early, and
	// can resume) or crashed.
	Reason string
	// Detail is the end of its standard error.
	Detail string
}

func (e *SendError) Error() string {
	return fmt.Sprintf("vez send ended with status %d (%s): %s", e.Status, e.Reason, e.Detail)
}

// Send POSTs each item as JSON, as fast as the receiver allows, until items is closed. It calls each
// with the results as they end, and then fails with a *SendError unless every item was sent.
//
// An error from each, or the end of ctx, ends the command and is returned. Send can return before
// it has read all the items, so whatever writes them must be able to give up.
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
