package main

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/systems"
)

// autoplay skates and throws, and keeps telling the test what the page reads.
const autoplay = `<script>
let errors = "";
addEventListener("error", (e) => errors += " ERROR " + e.message);
addEventListener("unhandledrejection", (e) => errors += " ERROR " + e.reason);
setInterval(() => {
	floe.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyD", bubbles: true }));
	floe.dispatchEvent(new MouseEvent("mousedown"));
	fetch("/report", { method: "POST", body: document.body.innerText + errors });
}, 200);
</script>`

func TestFirefoxPlaysWithANativeClient(t *testing.T) {
	browser.FindFirefox(t)
	var reads atomic.Value
	reads.Store("")
	g := newMatch(t, func(site http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", site)
		mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
			index, _ := page.ReadFile("page/index.html")
			_, _ = w.Write(append(index, autoplay...))
		})
		mux.HandleFunc("POST /report", func(_ http.ResponseWriter, r *http.Request) {
			text, _ := io.ReadAll(r.Body)
			reads.Store(string(text))
		})
		return mux
	})
	g.reads = func() string { return reads.Load().(string) }
	browser.Firefox(t, g.url)
	g.untilAnn("skates and throws", func(c *systems.Character) bool { return c.Velocity().X > 4.5 && c.Cooldown("throw").Generation != 0 })
	g.until("Bob sees her snowball", func() bool { return !g.bob.seesNoSnowball() })
	g.do(func(w *systems.World) { named(w, annsName).Kick("enough") })
	g.until("the page says why she left", func() bool { return strings.Contains(g.reads(), "enough") })
	if text := g.reads(); !strings.Contains(text, "Bob") || !strings.Contains(text, "corrections: 0\n") || strings.Contains(text, "ERROR") || strings.Contains(text, "WebSocket") {
		t.Errorf("the page reads:\n%s", text)
	}
}
