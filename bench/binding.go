package main

import (
	"context"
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
	conn, err := quic.Dial(context.Background(), listener.Addr().String(), quic.DialConfig{Pin: listener.Pin()})
	if err != nil {
		return figure{}, err
	}
	native, err := client.New(conn, client.Config{Game: game})
	if err != nil {
		return figure{}, err
	}
	defer native.Close()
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

func compareFrames(native *client.Client, foreign *child) (figure, error) {
	var inC, inGo []float64
	var joints []anim.LocalPose
	for frame := range 600 {
		yaw := float32(frame) / 20
		time.Sleep(time.Second / 120)
		var theirs [2]float64
		if err := foreign.ask(yaw, &theirs); err != nil {
			return figure{}, err
		}
		time.Sleep(time.Second / 120)
		began := time.Now()
		f, err := native.Frame(ability.Input{Forward: 1, Yaw: yaw}, client.View{})
		if err != nil {
			return figure{}, err
		}
		for i := range f.Characters {
			joints = f.Characters[i].Locals(joints[:0])
		}
		if took := time.Since(began); len(f.Characters) == 10 && theirs[1] == 10 {
			inC, inGo = append(inC, theirs[0]), append(inGo, float64(took))
		}
	}
	if len(inC) < 300 {
		return figure{}, fmt.Errorf("only %d frames had ten characters", len(inC))
	}
	return noted(median(inC)/median(inGo), "%.1f µs over %.1f µs", median(inC)/1e3, median(inGo)/1e3), nil
}
