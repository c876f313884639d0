package quic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

// answerLoopback answers one DNS query, framed as on TCP, with the loopback address of its family.
func answerLoopback(conn net.Conn) {
	defer conn.Close()
	var size [2]byte
	_, _ = io.ReadFull(conn, size[:])
	query := make([]byte, size[1])
	if _, err := io.ReadFull(conn, query); err != nil || len(query) < 17 {
		return
	}
	question := query[12 : 12+strings.IndexByte(string(query[12:]), 0)+5]
	kind, ip := question[len(question)-3], net.IPv6loopback
	if kind == 1 {
		ip = net.IP{127, 0, 0, 1}
	}
	m := append([]byte{0, 0, query[0], query[1], 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0}, question...)
	m = append(append(m, 0xc0, 12, 0, kind, 0, 1, 0, 0, 0, 1, 0, byte(len(ip))), ip...)
	m[1] = byte(len(m) - 2)
	_, _ = conn.Write(m)
}

func TestANameWithBothFamiliesConnectsByWhicheverWorks(t *testing.T) {
	defer func(r *net.Resolver) { net.DefaultResolver = r }(net.DefaultResolver)
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go answerLoopback(far)
		return near, nil
	}}
	for works, silent := range map[string]string{"[::1]": "127.0.0.1", "127.0.0.1": "[::1]"} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		l, err := Listen(works+":0", Config{})
		if err != nil {
			t.Skip(err)
		}
		defer l.Close()
		port := fmt.Sprint(":", l.Addr().(*net.UDPAddr).Port)
		hole, err := net.ListenPacket("udp", silent+port)
		if err != nil {
			t.Skip(err)
		}
		defer hole.Close()
		if _, err := Dial(ctx, "game.test."+port, DialConfig{Pin: strings.Repeat("0", 64)}); !errors.Is(err, ErrWrongPin) {
			t.Errorf("a wrong pin on %s: %v", works, err)
		}
		client, err := Dial(ctx, "game.test."+port, DialConfig{Pin: l.Pin()})
		if err != nil {
			t.Fatalf("on %s: %v", works, err)
		}
		if _, err := l.Accept(ctx); err != nil {
			t.Error(err)
		}
		client.Close(0, "")
		<-client.(interface{ Done() <-chan struct{} }).Done()
	}
}
