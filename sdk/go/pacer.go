package vez

import (
	"encoding/json"
	"os/exec"
	"strings"
	"sync"
)

// pacer is the `vez pace` process. Each pipe has a goroutine, so that a full one cannot block the other.
type pacer struct {
	// heard is closed when the process ends.
	heard <-chan pacerMessage
	tell  chan<- any

	command *exec.Cmd
	stderr  tail
	closed  chan struct{}
	pipes   sync.WaitGroup
	once    sync.Once
}

type pacerMessage struct {
	Ready, Try, Done *int
	Outcome          Verdict
	Attempts         int
	Summary          *struct{ Halt string }
}

func startPacer(binary string, args []string) (*pacer, error) {
	binary, err := findBinary(binary)
	if err != nil {
		return nil, err
	}
	heard, tell := make(chan pacerMessage), make(chan any)
	p := &pacer{heard: heard, tell: tell, command: exec.Command(binary, args...), closed: make(chan struct{})}
	p.command.Stderr = &p.stderr
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}

	p.pipes.Add(2)
	go func() {
		defer p.pipes.Done()
		defer stdin.Close()
		encoder := json.NewEncoder(stdin)
		for message := range tell {
			// If the pipe breaks, the exit status says why.
			_ = encoder.Encode(message)
		}
	}()
	go func() {
		defer p.pipes.Done()
		defer close(heard)
		for decoder := json.NewDecoder(stdout); ; {
			var message pacerMessage
			if decoder.Decode(&message) != nil {
				return
			}
			select {
			case heard <- message:
			case <-p.closed:
				return
			}
		}
	}()
	return p, nil
}

// close ends the process, which keeps nothing that needs saving. It gives the exit status, and the end
// of the standard error.
func (p *pacer) close() (status int, log string) {
	p.once.Do(func() {
		close(p.closed)
		close(p.tell)
		_ = p.command.Process.Kill()
		_ = p.command.Wait()
		p.pipes.Wait()
	})
	if log = strings.TrimSpace(string(p.stderr)); log == "" {
		log = "vez pace ended with " + p.command.ProcessState.String()
	}
	return p.command.ProcessState.ExitCode(), log
}
