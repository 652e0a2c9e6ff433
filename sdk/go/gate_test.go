package vez

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
)

// These cover what is particular to Go. The tests that the SDKs share have the rest.

func visit(url string, r *http.Request) int {
	gate := must(NewGate(GateConfig{URL: url, Sale: "drop", Origin: "https://loja.example", FailOpen: true}))
	recorder := httptest.NewRecorder()
	http.StripPrefix("/loja", gate(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))).ServeHTTP(recorder, r)
	return recorder.Code
}

func TestAMountKeepsItsPrefix(t *testing.T) {
	url, seen := startStub(t, canned{status: 204})
	equal(t, visit(url, httptest.NewRequest("GET", "/loja/p?a", nil)), 200)
	get := seen()[0].Header.Get
	equal(t, []string{get("X-Forwarded-Proto"), get("X-Forwarded-Host"), get("X-Forwarded-Uri")}, []string{"https", "loja.example", "/loja/p?a"})
}

func TestAVisitorCannotMakeItFailOpen(t *testing.T) {
	url, _ := startStub(t, canned{status: 204})
	r := httptest.NewRequest("GET", "/loja/p", nil)
	ended, cancel := context.WithCancel(ctx)
	cancel()
	equal(t, visit(url, r.WithContext(ended)), 503)
	for _, value := range []string{"a\r\nb", "a\x00b", "\x7f"} {
		r.Header.Set("Authorization", value)
		equal(t, visit(url, r), 400)
	}
}
