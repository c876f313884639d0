package main

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow/internal/test/browser"
)

// The Knight is used if AFTERBLOW_RIGS names a folder that has it, after the generated figure.
func TestThePageDrawsOurPosesOverEitherTransport(t *testing.T) {
	browser.Find(t)
	characters := []string{""}
	if rigs := os.Getenv("AFTERBLOW_RIGS"); rigs != "" {
		characters = append(characters, filepath.Join(rigs, "Knight.glb"))
	}
	page := browser.Open(t, "about:blank")
	page.Resize(400, 240)
	for i, character := range characters {
		url := start(t, character)
		play := func(transport string) {
			page.Navigate(url)
			page.Wait(`net.textContent.includes("` + transport + `, ")`)
			page.Press(input.KeyH)
			// The dead cannot pick, so it asks until it has.
			page.Wait(`(dispatchEvent(new KeyboardEvent("keydown", {code: "Digit6"})), gauges.textContent.startsWith("duelist"))`)
			page.KeyDown(input.KeyD)
			time.Sleep(2 * time.Second) // for poses of a run
			page.KeyUp(input.KeyD)
			var gap float64
			page.Eval(`+net.textContent.match(/within (\S+) mm/)[1]`, &gap)
			if t.Logf("%q over %s: %v mm", character, transport, gap); !(gap <= 10) || len(page.Errors()) > 0 {
				t.Errorf("the hands are %v mm off, and the errors %q", gap, page.Errors())
			}
		}
		if play("webTransport"); i == len(characters)-1 {
			page.Prepare("delete window.WebTransport")
			play("webSocket")
			page.Wait(`net.textContent.includes("fell back")`)
		}
	}
}

func start(t *testing.T, character string) (url string) {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- host(t.Context(), tcp, nil, character, 1, func() { close(ready) }) }()
	select {
	case err := <-ended:
		t.Fatal(err)
	case <-ready:
		t.Cleanup(func() { t.Log("the host ended:", <-ended) })
	}
	return "http://" + tcp.Addr().String()
}
