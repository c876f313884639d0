package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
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

// bindingFrame is a frame through the C library, over the same in Go.
func bindingFrame() (figure, error) {
	cost, err := foreignFrame("a C compiler", cHost)
	return noted(cost.foreign/cost.native, "%.1f µs over %.1f µs", cost.foreign/1e3, cost.native/1e3), err
}

// childFrame is the milliseconds that a C# host spends on a frame through its child process.
func childFrame() (figure, error) {
	cost, err := foreignFrame("the .NET 8 SDK", csharpHost)
	if err == nil && cost.allocated > 0 {
		err = fmt.Errorf("the host allocated %d B in its steady frames", cost.allocated)
	}
	return noted(cost.foreign/1e6, "ms, with no allocation in the host; %.3f ms in Go", cost.native/1e6), err
}

// frameCosts has the median nanoseconds of each client's frames, and the bytes that the foreign host allocated in its later ones.
type frameCosts struct {
	foreign, native float64
	allocated       int
}

// foreignFrame has a client in another language and a Go client run in circles among eight
// gunners. Each takes its frame, with every character's joints, by turns.
func foreignFrame(needs string, build recipe) (frameCosts, error) {
	dir, err := os.MkdirTemp("", "afterblow")
	if err != nil {
		return frameCosts{}, err
	}
	defer os.RemoveAll(dir)
	steps, run := build(dir)
	for _, step := range steps {
		if text, err := exec.Command(step[0], step[1:]...).CombinedOutput(); err != nil {
			return frameCosts{}, skipped(fmt.Sprintf("it needs %s, and the repository's root as the present folder: %v %s", needs, err, text))
		}
	}
	quiet, game := slog.New(slog.DiscardHandler), workload.Gunfight()
	listener, err := quic.Listen("", quic.Config{Logger: quiet})
	if err != nil {
		return frameCosts{}, err
	}
	defer listener.Close()
	host, err := server.New(server.Config{Game: game, Open: true, Logger: quiet})
	if err == nil {
		defer host.Close()
		_, err = host.StartMatch(server.MatchConfig{})
	}
	if err != nil {
		return frameCosts{}, err
	}
	go func() { _ = host.Serve(listener) }() // the clients report a failure
	for seed := range uint64(8) {
		near, far := transport.Pipe()
		go host.ServeConn(far)
		go playUntilClosed(near, game, workload.Gunner(seed))
	}
	native, err := startRole(anyCore, "frames")
	if err != nil {
		return frameCosts{}, err
	}
	defer native.stop()
	if err := native.ask(address{listener.Addr().String(), listener.Pin()}, new(bool)); err != nil {
		return frameCosts{}, err
	}
	foreign, err := start(anyCore, run[0], append(run[1:], listener.Addr().String(), listener.Pin())...)
	if err != nil {
		return frameCosts{}, err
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

func compareFrames(native, foreign *child) (cost frameCosts, err error) {
	var inForeign, inGo []float64
	for frame := range 600 {
		var answers [2]frameCost
		for i, c := range []*child{foreign, native} {
			time.Sleep(time.Second / 120)
			if err := c.ask(float32(frame)/20, &answers[i]); err != nil {
				return frameCosts{}, err
			}
		}
		if answers[0].Characters == 10 && answers[1].Characters == 10 {
			inForeign, inGo = append(inForeign, float64(answers[0].Took)), append(inGo, float64(answers[1].Took))
			if frame >= 120 { // by when the buffers have grown
				cost.allocated += answers[0].Allocated
			}
		}
	}
	if len(inForeign) < 300 {
		return frameCosts{}, fmt.Errorf("only %d frames had ten characters", len(inForeign))
	}
	cost.foreign, cost.native = median(inForeign), median(inGo)
	return cost, nil
}

// frameCost is a client's answer to a yaw.
type frameCost struct {
	Took                  time.Duration
	Characters, Allocated int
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
		err = out.Encode(frameCost{Took: time.Since(began), Characters: len(f.Characters)})
	}
	return err
}
