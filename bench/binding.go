package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// bindingFrame has a C client and a Go client run in circles among eight gunners. Each
// takes its frame, with every character's joints, by turns.
func bindingFrame() (figure, error) {
	dir, err := os.MkdirTemp("", "afterblow")
	if err != nil {
		return figure{}, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "frame")
	for _, step := range [][]string{
		{"go", "build", "-buildmode=c-shared", "-o", filepath.Join(dir, "libafterblow.so"), "./bench/library"},
		{"cc", "-O2", "-Ibindings/c", "bench/peers/frame.c", "-o", program, "-L" + dir, "-Wl,-rpath," + dir, "-lafterblow"},
	} {
		if text, err := exec.Command(step[0], step[1:]...).CombinedOutput(); err != nil {
			return figure{}, skipped(fmt.Sprintf("it needs a C compiler, and the repository's root as the present folder: %v %s", err, text))
		}
	}
	quiet, game := slog.New(slog.DiscardHandler), workload.Gunfight()
	listener, err := quic.Listen("", quic.Config{Logger: quiet})
	if err != nil {
		return figure{}, err
	}
	defer listener.Close()
	host, err := server.New(server.Config{Game: game, Open: true, Logger: quiet})
	if err == nil {
		defer host.Close()
		_, err = host.StartMatch(server.MatchConfig{})
	}
	if err != nil {
		return figure{}, err
	}
	go func() { _ = host.Serve(listener) }() // the clients report a failure
	for seed := range uint64(8) {
		near, far := transport.Pipe()
		go host.ServeConn(far)
		go playUntilClosed(near, game, workload.Gunner(seed))
	}
	native, err := startRole(anyCore, "frames")
	if err != nil {
		return figure{}, err
	}
	defer native.stop()
	if err := native.ask(address{listener.Addr().String(), listener.Pin()}, new(bool)); err != nil {
		return figure{}, err
	}
	foreign, err := start(anyCore, program, listener.Addr().String(), listener.Pin())
	if err != nil {
		return figure{}, err
	}
	defer foreign.stop()
	return compareFrames(native, foreign)
}

func playUntilClosed(conn transport.Conn, game *afterblow.Game, play workload.Player) {
	c, err := client.New(conn, client.Config{Game: game})
	var f *client.Frame
	for in := (ability.Input{}); err == nil; time.Sleep(time.Second / 60) {
		if f, err = c.Frame(in, client.View{}); f.Ready {
			in = play(f)
		}
	}
}

func compareFrames(native, foreign *child) (figure, error) {
	var inC, inGo []float64
	for frame := range 600 {
		var answers [2]frameCost
		for i, c := range []*child{foreign, native} {
			time.Sleep(time.Second / 120)
			if err := c.ask(float32(frame)/20, &answers[i]); err != nil {
				return figure{}, err
			}
		}
		if answers[0].Characters == 10 && answers[1].Characters == 10 {
			inC, inGo = append(inC, float64(answers[0].Took)), append(inGo, float64(answers[1].Took))
		}
	}
	if len(inC) < 300 {
		return figure{}, fmt.Errorf("only %d frames had ten characters", len(inC))
	}
	return noted(median(inC)/median(inGo), "%.1f µs over %.1f µs", median(inC)/1e3, median(inGo)/1e3), nil
}

// frameCost is a client's answer to a yaw.
type frameCost struct {
	Took       time.Duration
	Characters int
}

// takeFrames is peers/frame.c in Go. It has a process of its own too: beside the gunners, it
// would find its code in the cache and its threads awake.
func takeFrames(in *json.Decoder, out *json.Encoder) error {
	var server address
	if err := in.Decode(&server); err != nil {
		return err
	}
	conn, err := quic.Dial(context.Background(), server.Addr, quic.DialConfig{Pin: server.Certificate})
	if err != nil {
		return err
	}
	c, err := client.New(conn, client.Config{Game: workload.Gunfight()})
	if err != nil {
		return err
	}
	defer c.Close()
	var joints []anim.LocalPose
	input := ability.Input{Forward: 1}
	for err = out.Encode(true); err == nil && in.Decode(&input.Yaw) == nil; {
		began := time.Now()
		var f *client.Frame
		if f, err = c.Frame(input, client.View{}); err != nil {
			break
		}
		for i := range f.Characters {
			joints = f.Characters[i].Locals(joints[:0])
		}
		err = out.Encode(frameCost{time.Since(began), len(f.Characters)})
	}
	return err
}
