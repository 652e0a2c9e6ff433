package vez

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"testing"
)

const shopKey = "the-shop-key-of-the-tests-in-go-"

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func second[T any](_ T, err error) error { return err }

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

// Status 0 hangs up.
type canned struct {
	status           int
	retryAfter, body string
}

// startStub gives its replies in turn, and the last one from then on.
func startStub(t *testing.T, replies ...canned) (url string, seen func() []*http.Request) {
	var mutex sync.Mutex
	var requests []*http.Request
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		mutex.Lock()
		defer mutex.Unlock()
		requests = append(requests, r)
		next := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		if next.status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Retry-After", next.retryAfter)
		w.Header().Set("Location", "/moved")
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []*http.Request {
		mutex.Lock()
		defer mutex.Unlock()
		return requests
	}
}

// startVez gives the real server's URL.
func startVez(t *testing.T) string {
	store := "sqlite:" + t.TempDir() + "/vez.db"
	command := exec.Command(os.Getenv("VEZ_BIN"), "serve", "--config", "../tests/vez.yaml", "--listen", "127.0.0.1:0", "--store", store)
	command.Env = []string{"VEZ_SHOP_KEY=" + shopKey, "VEZ_ADMIN_KEY=admin-" + shopKey}
	lines := bufio.NewScanner(must(command.StderrPipe()))
	equal(t, command.Start(), nil)
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	for lines.Scan() {
		var line struct{ Message, Address string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.Message == "listening" {
			return "http://" + line.Address
		}
	}
	panic("Vez did not start")
}
