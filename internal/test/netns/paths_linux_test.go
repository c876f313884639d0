package netns

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/bindings/checks/game"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

type player struct {
	hosts
	client *client.Client
	conn   transport.Conn
}

func (h hosts) join(address, pin string) player {
	began := time.Now()
	conn, err := quic.Dial(h.Context(), address, quic.DialConfig{Pin: pin})
	if err != nil {
		h.Fatal(err)
	}
	p := player{h, must(client.New(conn, client.Config{Game: must(game.New(nil))})), conn}
	p.within(3*time.Second, "a character", func(f *client.Frame) bool { return f.Self != nil })
	h.Log("joined in", time.Since(began))
	return p
}

// play walks forward until the time is up, the client ends or done is true.
func (p player) play(limit time.Duration, done func(*client.Frame) bool) (bool, error) {
	for end := time.Now().Add(limit); time.Now().Before(end); time.Sleep(time.Second / 60) {
		if f, err := p.client.Frame(ability.Input{Forward: 1}, client.View{}); err != nil || done != nil && done(f) {
			return err == nil, err
		}
	}
	return false, nil
}

func (p player) within(limit time.Duration, what string, done func(*client.Frame) bool) {
	p.Helper()
	if ok, err := p.play(limit, done); !ok {
		p.Fatalf("after %v it still lacks %s: %v", limit, what, err)
	}
}

// converse needs full packets to get through each way, and then snapshots.
func (p player) converse() {
	p.Helper()
	began, text := time.Now(), strings.Repeat("x", 2000)
	if err := client.Send(p.client, game.Ping{Text: text}); err != nil {
		p.Fatal(err)
	}
	p.within(4*time.Second, "an answer", func(f *client.Frame) bool {
		return slices.ContainsFunc(f.Events, func(e client.Event) bool {
			m, ok := e.(client.Message)
			return ok && m.Body == any(game.Pong{Text: text})
		})
	})
	p.Log("answered in", time.Since(began))
	had := p.client.Stats().Snapshots
	p.within(3*time.Second, "snapshots", func(*client.Frame) bool { return p.client.Stats().Snapshots > had+30 })
}

func TestPlayGoesOnAfterARouteIsGoneForTwoSeconds(t *testing.T) {
	onTwoHosts(t, func(h hosts) {
		pin, _ := h.startServer()
		p := h.join(serverV4, pin)
		for _, on := range []func(string){h.onClient, h.onServer} {
			on("ip route del 192.0.2.0/24")
			if _, err := p.play(2*time.Second, nil); err != nil {
				h.Fatal(err)
			}
			on("ip route add 192.0.2.0/24 dev wire")
			p.converse()
		}
	})
}

func TestPlayCrossesAnMTUOf1280ThatDropsFragments(t *testing.T) {
	for family, address := range map[string]string{"IPv4": serverV4, "IPv6": serverV6} {
		t.Run(family, func(t *testing.T) {
			onTwoHosts(t, func(h hosts) {
				for _, on := range []func(string){h.onClient, h.onServer} {
					// With no memory to put fragments together in, a host drops them.
					on("ip link set wire mtu 1280 && cd /proc/sys/net && for limit in ipv4/ipfrag ipv6/ip6frag; do " +
						"echo 0 > ${limit}_low_thresh && echo 0 > ${limit}_high_thresh || exit 1; done")
				}
				pin, _ := h.startServer()
				h.join(address, pin).converse()
			})
		})
	}
}

func TestNameWithBothFamiliesIsReachedOverIPv6Alone(t *testing.T) {
	for fault, script := range map[string]string{
		"no_route": "ip -4 address flush dev wire",
		"silence":  "ip neighbour replace 192.0.2.1 lladdr 02:00:00:00:00:01 dev wire",
	} {
		t.Run(fault, func(t *testing.T) {
			onTwoHosts(t, func(h hosts) {
				names := filepath.Join(h.TempDir(), "hosts")
				if err := os.WriteFile(names, []byte("192.0.2.1 game.test\n2001:db8::1 game.test\n"), 0o600); err != nil {
					h.Fatal(err)
				}
				h.run("mount", "--bind", names, "/etc/hosts") // which only this test's processes see
				h.onClient(script)
				pin, _ := h.startServer()
				h.join("game.test:7777", pin).converse()
			})
		})
	}
}

func TestClientsHearOfARestartedServerAndJoinIt(t *testing.T) {
	onTwoHosts(t, func(h hosts) {
		pin, kill := h.startServer()
		// The idle one takes no frames, as on a loading screen.
		idle, playing := h.join(serverV4, pin), h.join(serverV4, pin)
		playing.converse()
		kill()
		pin, _ = h.startServer()
		began := time.Now()
		_, err := playing.play(2*time.Second, nil)
		if h.Log("the player heard in", time.Since(began), err); err == nil || !strings.Contains(err.Error(), "no longer knows") {
			h.Error("the player has", err)
		}
		for idle.conn.Err() == nil && time.Since(began) < 3*time.Second {
			time.Sleep(10 * time.Millisecond)
		}
		h.Log("the idle client heard in", time.Since(began))
		if why, ok := errors.AsType[*transport.CloseError](idle.conn.Err()); !ok || why.Code != transport.Broken {
			h.Error("the idle client has", idle.conn.Err())
		}
		h.join(serverV4, pin).converse()
	})
}
