//go:build !js

package websocket

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	coder "github.com/coder/websocket"

	"github.com/afterblow/afterblow/transport"
)

func TestAPeerThatAgreesNoSubprotocolIsRefused(t *testing.T) {
	_, url := serve(t, Config{})
	for offer, allowed := range map[string]bool{"": false, "afterblow.10": false, "chat " + subprotocol: true} {
		raw, _, err := coder.Dial(t.Context(), url, &coder.DialOptions{Subprotocols: strings.Fields(offer)})
		if (err == nil) != allowed {
			t.Errorf("offering %q: %v", offer, err)
		}
		if err == nil {
			_ = raw.CloseNow()
		}
	}
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if raw, err := coder.Accept(w, r, nil); err == nil {
			_, _, _ = raw.Read(context.Background())
			_ = raw.CloseNow()
		}
	}))
	defer other.Close()
	if _, err := Dial(t.Context(), other.URL); err == nil || !strings.Contains(err.Error(), subprotocol) {
		t.Errorf("dialling another kind of server: %v", err)
	}
}

func TestAClosedSocketGetsACloseFrame(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	l, url := serve(t, Config{})
	raw, _, err := coder.Dial(ctx, url, &coder.DialOptions{Subprotocols: []string{subprotocol}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = l.Accept(ctx); err != nil {
		t.Fatal(err)
	}
	// A goodbye, which the server answers by closing.
	err = raw.Write(ctx, coder.MessageBinary, []byte{orderedTag, 2<<2 | 1, 0, byte(transport.Closed)})
	for err == nil {
		_, _, err = raw.Read(ctx)
	}
	if coder.CloseStatus(err) != coder.StatusNormalClosure {
		t.Error(err)
	}
}
