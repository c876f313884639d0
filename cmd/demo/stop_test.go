//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/internal/test/demopage"
)

func (p *process) signal(s syscall.Signal) {
	if err := p.Process.Signal(s); err != nil {
		p.t.Fatal(err)
	}
}

func TestThePageInChromiumSaysHowTheServerStopped(t *testing.T) {
	browser.Find(t)
	p := demopage.Open(t)
	play := func(command ...string) *process {
		demo := launch(t, append(command, "--no-browser")...)
		p.Load(demo.awaits(`Open (\S+)`)).Play()
		return demo
	}
	ended := func(words string) {
		t.Helper()
		p.WaitText("#why", words)
		var offers bool
		if p.Eval(`[...document.querySelectorAll("button, input, #net")].some((e) => e.checkVisibility())`, &offers); offers {
			t.Errorf("after %q the page still has its controls", words)
		}
	}
	const warning = `^The server is stopping. This match ends within \d+ s.$`
	for _, way := range []struct {
		name, drain string
		stop        func(serve *process)
		words       string
	}{
		{"it drains", "8s", func(serve *process) {
			serve.signal(syscall.SIGTERM)
			p.WaitText("#notice", warning)
		}, "^The server stopped.$"},
		{"a second signal", "1h", func(serve *process) {
			serve.signal(syscall.SIGINT)
			p.WaitText("#notice", warning)
			serve.signal(syscall.SIGINT)
		}, "^The server stopped.$"},
		{"it hangs, recovers and is killed", "1h", func(serve *process) {
			serve.signal(syscall.SIGSTOP)
			p.WaitText("#notice", "silent for|Resuming")
			p.WaitText("#net-rtt", "no signal")
			serve.signal(syscall.SIGCONT)
			p.WaitText("#net-rtt", " ms$")
			serve.signal(syscall.SIGKILL)
		}, "^The server stopped without warning.$"},
	} {
		t.Log(way.name)
		serve := launch(t, "serve", "--listen", "127.0.0.1:0", "--tick-rate", "32", "--drain-timeout", way.drain)
		play(strings.Fields(serve.awaits(`demo (join .*)\n`))...)
		way.stop(serve)
		ended(way.words)
	}
	for s, words := range map[syscall.Signal]string{syscall.SIGINT: "^The demo was stopped.$", syscall.SIGKILL: "^The demo has stopped"} {
		play("--tick-rate", "32").signal(s)
		ended(words)
	}
}
