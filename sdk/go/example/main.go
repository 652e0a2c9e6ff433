// A net/http shop: a gated product page, a sign-in, a checkout and a webhook receiver.
package main

import (
	"errors"
	"fmt"
	"html/template"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"vez.example/vez"
)

var pages = template.Must(template.New("").Parse(`
{{define "top"}}<!doctype html><title>Shop</title>{{end}}
{{define "product"}}{{template "top"}}<p>Sale [{{.Sale}}], place [{{or .Place ""}}], hold [{{.Hold}}], search [{{.Search}}]{{end}}
{{define "login"}}{{template "top"}}<form method=post><label>Customer <input name=customer></label></form>{{end}}
{{define "checkout"}}{{template "top"}}{{range $item, $count := .Items}}<p>{{$count}} of {{$item}}{{end}}
<form method=post action=/pay><input type=hidden name=hold value="{{.Hold}}"><button>Pay</button></form>{{end}}
{{define "paid"}}{{template "top"}}<p>Result: {{.Result}}{{end}}`))

type shop struct {
	sale   string
	client *vez.Client
	passes *vez.PassVerifier
}

func main() {
	url, publicURL := env("VEZ_URL", "http://127.0.0.1:8080"), os.Getenv("VEZ_PUBLIC_URL")
	s := shop{
		sale:   env("VEZ_SALE", "tenis"),
		client: must(vez.NewClient(vez.Config{URL: url, PublicURL: publicURL, ShopKey: os.Getenv("VEZ_SHOP_KEY")})),
		passes: must(vez.NewPassVerifier(vez.PassConfig{URL: url, PublicURL: publicURL})),
	}
	gate := must(vez.NewGate(vez.GateConfig{URL: url, Sale: s.sale, FailOpen: os.Getenv("FAIL_OPEN") == "1"}))

	mux := http.NewServeMux()
	mux.Handle("/p", gate(handler(s.product)))
	mux.Handle("/login", handler(s.login))
	mux.Handle("/checkout", handler(s.checkout))
	mux.Handle("/pay", handler(s.pay))
	mux.Handle("/hooks/vez", handler(s.webhook))

	listener := must(net.Listen("tcp", "127.0.0.1:"+env("PORT", "3000")))
	fmt.Printf("listening on http://%s\n", listener.Addr())
	server := http.Server{Handler: http.MaxBytesHandler(mux, 1<<20), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}

func (s shop) product(w http.ResponseWriter, r *http.Request) error {
	admission, _ := vez.AdmissionFrom(r.Context())
	fmt.Println("product page")
	return pages.ExecuteTemplate(w, "product", struct {
		vez.Admission
		Search string
	}{admission, r.FormValue("b")})
}

func (s shop) login(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodPost {
		return pages.ExecuteTemplate(w, "login", nil)
	}
	// A real shop takes the customer from its own session, never from a form.
	token, err := s.client.SignAccount(s.sale, r.PostFormValue("customer"), 0)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return nil
	}
	options := vez.PageOptions{AccountToken: token, ReturnTo: r.FormValue("return_to"), Invite: r.FormValue("invite")}
	http.Redirect(w, r, s.client.PageURL(s.sale, options), http.StatusSeeOther)
	return nil
}

func (s shop) checkout(w http.ResponseWriter, r *http.Request) error {
	pass, err := s.passes.Verify(r.Context(), r.FormValue("vez_pass"), s.sale, vez.HoldPass)
	if err != nil {
		return err
	}
	return pages.ExecuteTemplate(w, "checkout", pass)
}

func (s shop) pay(w http.ResponseWriter, r *http.Request) error {
	hold, err := s.client.GetHold(r.Context(), r.PostFormValue("hold"))
	if err != nil {
		return err
	}
	if hold.Sale != s.sale {
		http.NotFound(w, r)
		return nil
	}
	if _, err := s.client.StartPayment(r.Context(), hold.ID, vez.Payment{}); err != nil {
		return err
	}
	payment := "card-" + hold.ID // A real shop charges the card here.
	// It then ships on "sold", and refunds on "refund_required".
	confirmation, err := s.client.Confirm(r.Context(), hold.ID, payment)
	if err != nil {
		return err
	}
	return pages.ExecuteTemplate(w, "paid", confirmation)
}

func (s shop) webhook(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	event, err := vez.VerifyWebhook(os.Getenv("VEZ_WEBHOOK_SECRET"), body, r.Header)
	if err != nil {
		return err
	}
	if event.Hold != nil {
		fmt.Println("webhook", event.Type, event.Hold.ID)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// handler turns the SDK's errors into replies.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var refusal *vez.Error
	switch err := h(w, r); {
	case err == nil:
	case errors.Is(err, vez.ErrInvalidPass), errors.Is(err, vez.ErrInvalidWebhook):
		http.Error(w, "That could not be verified.", http.StatusForbidden)
	case errors.As(err, &refusal) && (refusal.Status == 400 || refusal.Status == 404 || refusal.Status == 409):
		http.Error(w, refusal.Code, refusal.Status)
	default:
		log.Print(err)
		http.Error(w, "Try again shortly.", http.StatusServiceUnavailable)
	}
}

func env(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
