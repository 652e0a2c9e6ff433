package vez

import (
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func repeat(count int, item any) chan any {
	items := make(chan any, count)
	for len(items) < count {
		items <- item
	}
	return items
}

func sendAll(config SendConfig, items chan any) (map[string]int, error) {
	close(items)
	config.Binary = os.Getenv("VEZ_BIN")
	outcomes := map[string]int{}
	return outcomes, Send(ctx, config, items, func(result SendResult) error {
		outcomes[result.Outcome]++
		return nil
	})
}

func TestABatchLargerThanThePipes(t *testing.T) {
	url, _ := startStub(t, canned{200, "", strings.Repeat("x", 2000)})
	equal(t, must(sendAll(SendConfig{URL: url, Rate: "1000/s"}, repeat(300, strings.Repeat("ã\n", 1000)))), map[string]int{"sent": 300})
}

func TestStoppingEarlyEndsACommandThatShowedNoSecret(t *testing.T) {
	url, seen := startStub(t, canned{status: 200})
	spy := t.TempDir() + "/vez"
	equal(t, os.WriteFile(spy, []byte("#!/bin/sh\necho $$ \"$@\" > \"$0.txt\"\nexec \"$VEZ_BIN\" \"$@\"\n"), 0o755), nil)
	config := SendConfig{URL: url, Binary: spy, Headers: map[string]string{"Authorization": "Bearer hush"}}
	equal(t, Send(ctx, config, repeat(1000, 1), func(SendResult) error { return io.EOF }), io.EOF)
	words := strings.Fields(string(must(os.ReadFile(spy + ".txt"))))
	equal(t, words[1:], []string{"send", "-", "--format=lines", "--url=" + url})
	equal(t, seen()[0].Header.Get("Authorization"), "Bearer hush")
	equal(t, errors.Is(syscall.Kill(must(strconv.Atoi(words[0])), 0), syscall.ESRCH), true)
}

func TestExitStatuses(t *testing.T) {
	for _, c := range []struct {
		status, failed int
		rate, reason   string
	}{{400, 9, "100/s", "failed"}, {200, 0, "fast", "usage"}, {401, 0, "100/s", "stopped"}} {
		url, _ := startStub(t, canned{status: c.status})
		outcomes, err := sendAll(SendConfig{URL: url, Rate: c.rate}, repeat(9, 1))
		equal(t, []any{err.(*SendError).Reason, outcomes["failed"]}, []any{c.reason, c.failed})
	}
}

func TestABadItemIsNotTakenForTheEndOfTheBatch(t *testing.T) {
	url, seen := startStub(t, canned{status: 200})
	items := make(chan any, 2)
	items <- 1
	items <- func() {}
	err := second(sendAll(SendConfig{URL: url, Args: []string{"--state", t.TempDir() + "/state"}}, items))
	equal(t, []any{err.Error(), len(seen())}, []any{"json: unsupported type: func()", 0})
}
