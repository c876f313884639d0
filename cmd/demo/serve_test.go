package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/afterblow/afterblow/record"
)

func fetch(t *testing.T, url string) string {
	t.Helper()
	r, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	body, _ := io.ReadAll(r.Body)
	return r.Status + "\n" + string(body)
}

func (p *process) terminate() {
	if runtime.GOOS == "windows" {
		p.t.Skip("Windows cannot send SIGTERM")
	}
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		p.t.Fatal(err)
	}
}

func TestThePrintedCommandFillsTheMatchesAndSIGTERMDrainsThem(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("AFTERBLOW_MAX_PLAYERS", "2")
	serve := launch(t, "serve", "--listen", "127.0.0.1:0", "--matches", "2", "--tick-rate", "30", "--metrics", "127.0.0.1:0",
		"--ticket-audience", "cup", "--log-format", "json", "--drain-timeout", "100ms", "--record", filepath.Join(dir, "cup.abr"))
	bots := launch(t, strings.Fields(serve.awaits(`demo (bots .*)\n`))...)
	bots.awaits("3 bots are playing")
	player := launch(t, append(strings.Fields(serve.awaits(`demo (join .*)\n`)), "--no-browser", "--http", "127.0.0.1:0")...)
	web := serve.awaits(`"url":"(.*)/metrics"`)
	awaitText(t, `afterblow_players 4\n`, func() string { return fetch(t, web+"/metrics") })
	if page := fetch(t, web+"/debug/pprof/"); !strings.HasPrefix(page, "404") {
		t.Errorf("without --pprof: %s", page)
	}

	serve.terminate()
	if serve.exit() != 0 || bots.exit() != 0 {
		t.Errorf("serve said:\n%s\nand bots:\n%s", serve.said(), bots.said())
	}
	player.awaits("The server stopped")
	for _, name := range []string{"cup-1.abr", "cup-2.abr"} {
		r, err := record.Open(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if s := r.Summary(); s.CutShort || s.Ticks == 0 {
			t.Errorf("%s: %+v", name, s)
		}
		r.Close()
	}
	if _, err := os.Stat(serve.awaits(`--ticket-key-file (\S+)`)); err == nil {
		t.Error("the run's key is still there")
	}
}

func TestASecondSignalStopsAtOnce(t *testing.T) {
	// The same key, as two editors save it.
	unix, windows := filepath.Join(t.TempDir(), "key"), filepath.Join(t.TempDir(), "key.txt")
	write(t, unix, strings.Repeat("k", 32)+"\n")
	write(t, windows, "\ufeff"+strings.Repeat("k", 32)+" \r\n")
	serve := launch(t, "serve", "--listen", "127.0.0.1:0", "--ticket-key-file", unix, "--metrics", "127.0.0.1:0", "--pprof", "--drain-timeout", "1h",
		"--ticket-audience", "eu")
	ticket := func(audience string) string {
		return launch(t, "ticket", "--ticket-key-file", windows, "--ticket-audience", audience, "--match", "1", "--subject", "ada").awaits(`(\S+)\n`)
	}
	join := append([]string{"bots", "-n", "1"}, strings.Fields(serve.awaits(`demo join (.*) --ticket JWT`))...)
	if stranger := launch(t, join...); stranger.exit() == 0 || !strings.Contains(stranger.said(), "needs a ticket") {
		t.Errorf("with no ticket: %s", stranger.said())
	}
	launch(t, append(join, "--ticket", ticket("us"))...).awaits(`audience is \\"eu`)
	launch(t, append(join, "--ticket", ticket("eu"))...).awaits("playing")
	web := serve.awaits(`url=(.*)/metrics`)
	serve.terminate()
	awaitText(t, "^503", func() string { return fetch(t, web+"/readyz") })
	if health, profiles := fetch(t, web+"/healthz"), fetch(t, web+"/debug/pprof/"); health[:3] != "200" || profiles[:3] != "200" {
		t.Errorf("while draining: %s%s", health, profiles)
	}
	serve.terminate()
	if serve.exit() != 1 || !strings.Contains(serve.said(), "second signal") {
		t.Errorf("serve said:\n%s", serve.said())
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAMistakeGetsOneLineThatNamesIt(t *testing.T) {
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	t.Chdir(t.TempDir())
	write(t, "broken", "model: [")
	taken, takenTCP, serve := udp.LocalAddr().String(), tcp.Addr().String(), "serve --listen 127.0.0.1:0 "
	for args, want := range map[string]string{
		"sim --players 0": "--players", "sim --rewind maybe": "--rewind", "sim --rtt 150": "--rtt", "sim --los 1": "--los",
		"sim --character missing.yaml": "missing.yaml", "sim --character broken": "broken", "sim --model broken": "broken",
		"sim --record broken": "exists", "replay broken": "broken", "replay missing --json": "missing",
		"serve --listen " + taken: taken, serve + "--metrics " + takenTCP: takenTCP, serve + "--record broken": "exists",
		serve + "--cert broken": "key", serve + "--ticket-key-file broken": "32 bytes", serve + "--rewind-cap 1h": "rewind cap",
		"--no-browser --http " + takenTCP: takenTCP, "--no-browser --listen " + taken: taken,
		"bots " + taken + " --pin 12": "pin", "join nowhere --no-browser": "nowhere",
	} {
		p := launch(t, strings.Fields(args)...)
		if code, said := p.exit(), p.said(); code < 1 || strings.Count(said, "\n") != 1 || !strings.Contains(said, want) {
			t.Errorf("demo %s: exit %d, and %q, which should name %q", args, code, said, want)
		}
	}
	if text, _ := os.ReadFile("broken"); string(text) != "model: [" {
		t.Errorf("an existing file now holds %q", text)
	}
}

// Stalls are the machine's doing here, and no timed test should fail for one.
func TestSimOverQUICJudgesShotsAndRecordsThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sim.abr")
	figures := func(args ...string) (got map[string]any) {
		p := launch(t, args...)
		if p.exit() != 0 || json.Unmarshal([]byte(p.said()), &got) != nil {
			t.Fatal(p.said())
		}
		return got
	}
	sim := figures("sim", "--quic", "--seconds", "5", "--rtt", "40ms", "--tick-rate", "32", "--fps", "30", "--harmless", "--record", path, "--json")
	if replay := figures("replay", path, "--json"); sim["activations"] == 0.0 || replay["shots"] != sim["shots"] || replay["ticks"].(float64) < sim["ticks"].(float64) ||
		len(replay["players"].([]any)) != 10 || len(replay["rounds"].([]any)) != 2 {
		t.Errorf("the run gave %v, and its recording %v", sim, replay)
	}
}

func TestASpentTicketPointsToTheCommandThatServePrinted(t *testing.T) {
	serve := launch(t, "serve", "--listen", "127.0.0.1:0", "--tick-rate", "30", "--send-every", "1")
	join := append(strings.Fields(serve.awaits(`demo (join .*)\n`)), "--no-browser")
	launch(t, join...).awaits("Open")
	launch(t, join...).awaits("'demo ticket'.*--open")
	ticket := strings.TrimSpace(output(t, strings.Fields(serve.awaits(`demo (ticket .*)\n`))...))
	launch(t, append(join, "--ticket", ticket)...).awaits("Open")
}

func TestAGuestTakesABotsPlaceAndGivesItBack(t *testing.T) {
	host := launch(t, "--no-browser", "--tick-rate", "32")
	guest := launch(t, append(strings.Fields(host.awaits(`demo (join .*)\n`)), "--no-browser")...)
	fives := func(p *process, has, lacks string) {
		t.Helper()
		awaitText(t, "^5 5 true false", func() string {
			boards := strings.Split(p.said(), " player\n")
			last := boards[len(boards)-1]
			return fmt.Sprintln(strings.Count(last, "Blue "), strings.Count(last, "Orange "), strings.Contains(last, has), strings.Contains(last, lacks), last)
		})
	}
	fives(guest, "Host", "You")
	fives(host, "Guest", "You")
	guest.terminate()
	fives(host, "Host", "Guest")
}

func TestASpectatorNeedsAPlaceAndItsOwnKindOfTicket(t *testing.T) {
	serve := launch(t, "serve", "--listen", "127.0.0.1:0", "--tick-rate", "30", "--sight", "--spectators", "1", "--spectator-delay", "200ms")
	watch := append(strings.Fields(serve.awaits(`demo (join .*)\n`)), "--no-browser", "--spectate")
	launch(t, watch...).awaits("ticket --spectator")
	for _, want := range []string{"Warm-up", "--spectators says"} {
		ticket := output(t, append(strings.Fields(serve.awaits(`demo (ticket .*)\n`)), "--spectator", "--subject="+want)...)
		launch(t, append(watch, "--ticket", strings.TrimSpace(ticket))...).awaits(want)
	}
}
