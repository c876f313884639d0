package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bench/scenes"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/listeners"
	"github.com/afterblow/afterblow/transport/quic"
)

// A host is a process that plays a client in some language. A line of its input is either a yaw, for a frame,
// or "join ADDRESS PIN WEBSOCKET DATA SPECTATE", after which it holds scenes.Use. It answers each with a frameCost.

var unlogged = slog.New(slog.DiscardHandler)

// recipe returns the commands that build a host in a folder, and the one that runs it.
type recipe func(dir string) (steps [][]string, run []string)

func cHost(dir string) (steps [][]string, run []string) {
	program := filepath.Join(dir, "frame")
	return [][]string{
		{"go", "build", "-buildmode=c-shared", "-o", filepath.Join(dir, "libafterblow.so"), "./bench/library"},
		{"cc", "-O2", "-Ibindings/c", "bench/peers/frame.c", "-o", program, "-L" + dir, "-Wl,-rpath," + dir, "-lafterblow"},
	}, []string{program}
}

func csharpHost(dir string) (steps [][]string, run []string) {
	program := filepath.Join(dir, "client.exe")
	return [][]string{
		{"dotnet", "build", "bindings/csharp/Bench", "--configuration", "Release", "--artifacts-path", dir, "--disable-build-servers"},
		{"go", "build", "-o", program, "./bench/child"},
	}, []string{"dotnet", filepath.Join(dir, "bin/Bench/release/Bench.dll"), program}
}

func wasmHost(dir string) (steps [][]string, run []string) {
	program := filepath.Join(dir, "client.wasm")
	root, _ := exec.Command("go", "env", "GOROOT").Output() // without Go, the build fails too
	return [][]string{{"node", "--version"}, {"env", "GOOS=js", "GOARCH=wasm", "go", "build", "-o", program, "./bench/wasm"}},
		[]string{"node", "bench/peers/frame.js", program, filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js")}
}

func goHost(string) (steps [][]string, run []string) {
	self, _ := os.Executable() // starting it reports a failure
	return nil, []string{self, "--role", "scenes"}
}

// hosts are those that could be built, with their columns.
type hosts struct {
	running         []*child
	columns, absent []string
}

func startHosts(dir string) (h hosts) {
	for i, build := range []recipe{goHost, wasmHost, cHost, csharpHost} {
		name := []string{"Go", "Wasm", "C", "C#"}[i]
		steps, run := build(dir)
		if listed("AFTERBLOW_HOSTS", name) && !slices.ContainsFunc(steps, func(step []string) bool { return exec.Command(step[0], step[1:]...).Run() != nil }) {
			if c, err := start(anyCore, run[0], run[1:]...); err == nil {
				h.running, h.columns = append(h.running, c), append(h.columns, name+" µs")
				continue
			}
		}
		h.absent = append(h.absent, name+" µs")
	}
	return h
}

func (h hosts) stop() {
	for _, c := range h.running {
		c.stop()
	}
}

// frames has the hosts play one match over loopback, in real time, and take their frames by turns.
// They are its spectators if it has any, and else its players. Clients on pipes take the other places.
func (h hosts) frames(s *scenes.Scene, data string, into costs) error {
	if len(h.running) == 0 {
		return nil
	}
	games, err := server.New(server.Config{Game: &s.Game, Open: true, Logger: unlogged})
	if err != nil {
		return err
	}
	recorder, done := recorderOf(s, io.Discard)
	m, err := games.StartMatch(server.MatchConfig{Settings: s.Settings(), Recorder: recorder})
	if err == nil {
		err = h.play(games, m, s, data, into)
	}
	games.Close()
	return cmp.Or(err, done())
}

func (h hosts) play(games *server.Server, m *server.Match, s *scenes.Scene, data string, into costs) error {
	ways, err := listeners.Open("127.0.0.1:0", quic.Config{Logger: unlogged}, nil)
	if err != nil {
		return err
	}
	defer ways.Close()
	site := httptest.NewServer(ways.Sockets)
	defer site.Close()
	go func() { _ = ways.Serve(games) }() // the clients report a failure
	for i := range scenes.Players + s.Spectators - len(h.running) {
		near, far := transport.Pipe()
		go games.ServeConn(far)
		c, err := client.New(near, client.Config{Game: &s.Game, Spectate: i >= scenes.Players})
		if err != nil {
			return err
		}
		defer c.Close()
		go func() {
			for frame, err := 0, error(nil); err == nil; frame++ {
				time.Sleep(time.Second / fps)
				_, err = c.Frame(scenes.Input(float32(frame)/fps, i), client.View{})
			}
		}()
	}
	join := fmt.Appendf(nil, "join %s %s ws%s %s %d", ways.UDP.Addr(), ways.UDP.Pin(), strings.TrimPrefix(site.URL, "http"), data, min(s.Spectators, 1))
	for _, c := range h.running {
		if err := c.ask(join, new(frameCost)); err != nil {
			return err
		}
	}
	const warmUp, measured = 32, 40
	took := make([][]float64, len(h.running))
	for frame, began := 0, time.Now(); slices.ContainsFunc(took, func(t []float64) bool { return len(t) < warmUp+measured }); frame++ {
		if s.Retuned != nil && frame%(fps/2) == 0 {
			err = games.Retune(s.Retuned(frame))
		}
		next := time.After(time.Second / fps)
		for i, c := range h.running {
			var cost frameCost
			if err = cmp.Or(err, c.ask(scenes.Input(float32(time.Since(began).Seconds()), i).Yaw, &cost)); cost.Characters > 0 {
				took[i] = append(took[i], float64(cost.Took))
			} else if time.Since(began) > 20*time.Second {
				err = fmt.Errorf("the host for %q draws nobody", h.columns[i])
			}
		}
		if <-next; err != nil {
			return err
		}
	}
	for i, column := range h.columns {
		into[column] = median(took[i][len(took[i])-measured:]) / 1e3
	}
	return m.Err()
}

// hostScenes is the host in Go.
func hostScenes(in io.Reader, out *json.Encoder) (err error) {
	var c *client.Client
	var joints []anim.LocalPose
	for lines := bufio.NewScanner(in); err == nil && lines.Scan(); {
		var cost frameCost
		var yaw float32
		if words := strings.Fields(lines.Text()); len(words) == 6 {
			if c != nil {
				go c.Close()
			}
			c, err = joinScene(words[1], words[2], words[4], words[5] == "1")
		} else if _, err = fmt.Sscan(lines.Text(), &yaw); err == nil {
			began := time.Now()
			var f *client.Frame
			f, err = draw(c, yaw/3, 0, &joints)
			cost = frameCost{Took: time.Since(began), Characters: len(f.Characters)}
		}
		err = errors.Join(err, out.Encode(cost))
	}
	return err
}

func joinScene(address, pin, data string, spectate bool) (*client.Client, error) {
	game, err := scenes.Load([]byte(data))
	if err != nil {
		return nil, err
	}
	conn, err := quic.Dial(context.Background(), address, quic.DialConfig{Pin: pin})
	if err != nil {
		return nil, err
	}
	return client.New(conn, client.Config{Game: game, Spectate: spectate})
}
