package nettest

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// live is a real server on real QUIC, for use in a synctest bubble. Its
// sockets are simulated.
type live struct {
	*server.Server
	t        *testing.T
	game     *afterblow.Game
	listener *quic.Listener
	router   simnet.PerfectRouter
	sockets  atomic.Int32
	serving  sync.WaitGroup
}

func newLive(t *testing.T, g *afterblow.Game) *live {
	quiet := slog.New(slog.DiscardHandler)
	l := &live{t: t, game: g, Server: must(server.New(server.Config{Game: g, Open: true, Logger: quiet}))}
	l.listener = must(quic.Listen("", quic.Config{PacketConn: l.socket(), Logger: quiet}))
	l.serving.Go(func() { want(t, "Serve's error", l.Serve(l.listener), nil) })
	t.Cleanup(func() {
		l.Close()
		l.listener.Close()
		l.serving.Wait()
		time.Sleep(time.Minute) // clients that did not hear time out
	})
	return l
}

// socket is simulated, and leaves the router when it is closed.
type socket struct {
	*simnet.SimConn
	router *simnet.PerfectRouter
}

func (s socket) Close() error {
	s.router.RemoveNode(s.LocalAddr())
	return s.SimConn.Close()
}

func (l *live) socket() net.PacketConn {
	addr := &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1024 + int(l.sockets.Add(1))}
	return socket{simnet.NewBlockingSimConn(addr, &l.router), &l.router}
}

// guest is a client of a live server.
type guest struct {
	*client.Client
	link  *transport.Impairment
	began time.Time
	in    ability.Input
}

// join makes its handshake without loss, which could make it time out.
func (l *live) join(link transport.Link, resume string) (*guest, error) {
	g := &guest{link: transport.Impair(transport.Link{RTT: link.RTT}), began: time.Now()}
	conn, err := quic.Dial(context.Background(), l.listener.Addr().String(), quic.DialConfig{
		Pin: l.listener.Pin(), Impairment: g.link, PacketConn: l.socket(),
	})
	if err != nil {
		return nil, err
	}
	g.link.SetLink(link)
	g.Client = must(client.New(conn, client.Config{Game: l.game, Resume: resume}))
	return g, g.Wait(context.Background())
}

// play brawls for a time, or until the connection ends.
func (g *guest) play(d time.Duration, fps int, each func(*client.Frame)) error {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(time.Second / time.Duration(fps)) {
		brawl(float32(time.Since(g.began).Seconds()), &g.in)
		f, err := g.Frame(g.in, client.View{})
		if err != nil {
			return err
		}
		each(f)
	}
	return nil
}
