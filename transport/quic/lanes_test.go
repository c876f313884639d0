package quic

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// modes pairs the delivery of snapshots with that of commands.
var modes = map[string][2]transport.Delivery{
	"streams":   {transport.Latest, transport.Unordered},
	"datagrams": {transport.Datagram, transport.Datagram},
}

func inEachMode(t *testing.T, test func(t *testing.T, down, up transport.Delivery)) {
	for name, mode := range modes {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, mode[0], mode[1]) })
		})
	}
}

type played struct {
	ageP99                 time.Duration // of the newest snapshot that the client holds
	sends                  int
	meanSize               int
	skippedDown, skippedUp int
}

// play exchanges 80 B of commands for snapshots of up to want bytes, at 64 Hz.
// It samples the age four times a send, after five seconds of settling.
func play(client, server transport.Conn, down, up transport.Delivery, want, always int, length time.Duration) (p played) {
	start, data := time.Now(), make([]byte, max(want, 80))
	var newest time.Duration
	var ages []time.Duration
	for step := 0; time.Since(start) < length; step++ {
		now := time.Since(start)
		if step%4 == 0 {
			p.sends++
			drain(server)
			binary.BigEndian.PutUint64(data, uint64(now))
			if size := min(want, max(always, server.Budget(interval))); size >= 120 {
				server.Send(down, data[:size])
				p.meanSize += size
			} else {
				p.skippedDown++
			}
		}
		if step%4 == 1 {
			if client.Budget(interval) >= 80 {
				client.Send(up, data[:80])
			} else {
				p.skippedUp++
			}
		}
		for m, ok := client.Receive(); ok; m, ok = client.Receive() {
			newest = max(newest, time.Duration(binary.BigEndian.Uint64(m.Data)))
		}
		if now > 5*time.Second {
			ages = append(ages, now-newest)
		}
		time.Sleep(interval / 4)
	}
	slices.Sort(ages)
	p.ageP99, p.meanSize = ages[len(ages)*99/100], p.meanSize/p.sends
	return p
}

func TestNewestSnapshotStaysFresh(t *testing.T) {
	lossy := transport.Link{RTT: 200 * ms, Loss: 0.05}
	narrow := transport.Link{RTT: 200 * ms, Loss: 0.05, BytesPerSecond: 20_000}
	for _, c := range []struct {
		name                string
		link                transport.Link
		want, always, least int // bytes a snapshot: at most, whatever the budget, and on average
		age                 time.Duration
		minutes             time.Duration // enough for a steady percentile
	}{
		{"lossy", lossy, 230, 230, 230, 160 * ms, 8},
		// Reno carries about 45 kB/s on this link: 700 B a send.
		{"lossy and offered four times too much", lossy, 2800, 0, 280, 200 * ms, 1},
		{"narrow and offered four times too much", narrow, 1250, 0, 140, 200 * ms, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			inEachMode(t, func(t *testing.T, down, up transport.Delivery) {
				client, server, _ := newRig(t, Config{}).connect(c.link)
				p := play(client, server, down, up, c.want, c.always, c.minutes*time.Minute)
				t.Logf("%+v", p)
				if p.ageP99 >= c.age || p.meanSize < c.least {
					t.Errorf("want an age under %v, and at least %d B a snapshot", c.age, c.least)
				}
			})
		})
	}
}

func TestNoSendIsSkippedAt250msAndFivePercentLoss(t *testing.T) {
	inEachMode(t, func(t *testing.T, down, up transport.Delivery) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{RTT: 250 * ms, Loss: 0.05})
		p := play(client, server, down, up, 230, 0, 2*time.Minute)
		t.Logf("%+v", p)
		if p.skippedDown+p.skippedUp > 0 || p.ageP99 > 200*ms || p.meanSize < 180 {
			t.Error("sends were skipped or held back")
		}
	})
}

func TestNeitherJitterNorALongerRouteIsTakenForCongestion(t *testing.T) {
	inEachMode(t, func(t *testing.T, down, up transport.Delivery) {
		client, server, im := newRig(t, Config{}).connect(transport.Link{RTT: 20 * ms})
		play(client, server, down, up, 230, 0, 6*time.Second)
		im.SetLink(transport.Link{RTT: 150 * ms, Jitter: 30 * ms})
		during := play(client, server, down, up, 230, 0, 8*time.Second)
		after := play(client, server, down, up, 230, 0, 15*time.Second)
		t.Logf("%+v", after)
		if during.skippedDown+during.skippedUp > 0 || after.meanSize < 180 {
			t.Errorf("during the change %+v, and after it %+v", during, after)
		}
	})
}

func TestEventsSnapshotAndAcknowledgementShareAPacket(t *testing.T) {
	inEachMode(t, func(t *testing.T, down, up transport.Delivery) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{RTT: 40 * ms})
		time.Sleep(time.Second / 2)
		downBefore, upBefore := server.Stats().PacketsSent, client.Stats().PacketsSent
		const sends = 500
		for i := range sends {
			if i%4 == 0 {
				server.Send(transport.Ordered, make([]byte, 20))
				time.Sleep(50 * time.Microsecond) // the snapshot is being encoded
			}
			server.Send(down, make([]byte, 230))
			client.Send(up, make([]byte, 150))
			time.Sleep(interval)
		}
		downSent, upSent := server.Stats().PacketsSent-downBefore, client.Stats().PacketsSent-upBefore
		t.Log(downSent, upSent)
		if max(downSent, upSent) > sends*115/100 {
			t.Errorf("%d sends took %d packets down and %d up", sends, downSent, upSent)
		}
	})
}

func TestReliableMessagesAllArriveOnAPoorLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{RTT: 60 * ms, Jitter: 20 * ms, Loss: 0.1, Duplicate: 0.1})
		var sent, ordered, unordered []string
		for i := range 600 {
			if i < 400 {
				sent = append(sent, fmt.Sprintf("%03d", i)+strings.Repeat("x", i%50/49*3000))
				server.Send(transport.Ordered, []byte(sent[i]))
				client.Send(transport.Unordered, []byte(sent[i]))
			}
			time.Sleep(50 * ms)
			ordered, unordered = append(ordered, drain(client)...), append(unordered, drain(server)...)
		}
		slices.Sort(unordered)
		if !slices.Equal(ordered, sent) || !slices.Equal(unordered, sent) {
			t.Errorf("of %d, %d ordered and %d unordered arrived (%v)", len(sent), len(ordered), len(unordered), client.Err())
		}
	})
}

func TestEverySizeArrivesByEveryDelivery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{RTT: 20 * ms})
		for how := range transport.Datagram + 1 {
			for _, size := range []int{0, 1, 1150, 1200, 1240, 1300, 5000, 1 << 20} {
				want := strings.Repeat("0123456", size/7+1)[:size]
				server.Send(how, []byte(want))
				time.Sleep(2 * time.Second)
				if m, ok := client.Receive(); !ok || string(m.Data) != want || m.Ordered != (how == transport.Ordered) {
					t.Errorf("delivery %d, %d B: arrived %v with %d B (%v)", how, size, ok, len(m.Data), client.Err())
				}
			}
		}
	})
}

func TestLongOrderedTransferDoesNotHoldUpSnapshots(t *testing.T) {
	inEachMode(t, func(t *testing.T, down, _ transport.Delivery) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{RTT: 40 * ms, BytesPerSecond: 200_000})
		server.Send(transport.Ordered, make([]byte, 1<<20))
		for range 128 {
			server.Send(down, []byte("snapshot"))
			time.Sleep(interval)
		}
		if got := drain(client); len(got) < 50 || slices.ContainsFunc(got, func(m string) bool { return m != "snapshot" }) {
			t.Errorf("%d messages arrived during the transfer", len(got))
		}
	})
}

func TestStalledPeerNeverBlocksSendAndResumesAtTheNewest(t *testing.T) {
	inEachMode(t, func(t *testing.T, down, up transport.Delivery) {
		client, server, im := newRig(t, Config{}).connect(transport.Link{RTT: 40 * ms})
		im.SetLink(transport.Link{Loss: 1})
		start, last := time.Now(), ""
		for i := range 256 {
			if i == 128 {
				im.SetLink(transport.Link{RTT: 40 * ms})
			}
			last = fmt.Sprintf("%1000d", i)
			server.Send(down, []byte(last))
			client.Send(up, make([]byte, 150))
			time.Sleep(interval)
		}
		if took := time.Since(start); took != 256*interval {
			t.Errorf("sending took %v", took)
		}
		time.Sleep(50 * ms)
		got := drain(client)
		if !slices.Contains(got, last) || len(got) > 200 || server.Err() != nil {
			t.Errorf("%d of 256 arrived, the newest among them: %v (%v)", len(got), slices.Contains(got, last), server.Err())
		}
	})
}

func TestUnpolledLatestLaneDropsItsOldest(t *testing.T) {
	inEachMode(t, func(t *testing.T, down, _ transport.Delivery) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{})
		server.Send(transport.Ordered, []byte("kept"))
		time.Sleep(interval)
		for i := range 1000 {
			server.Send(down, fmt.Append(nil, i))
			time.Sleep(interval)
		}
		if got := drain(client); len(got) != 257 || got[0] != "kept" || got[1] != "744" || got[256] != "999" {
			t.Errorf("held %v", got)
		}
	})
}

func TestCloseDeliversOrderedMessagesAndThenTheReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, im := newRig(t, Config{}).connect(transport.Link{RTT: 100 * ms})
		im.SetLink(transport.Link{Loss: 1})
		server.Send(transport.Ordered, []byte("last words"))
		server.Close(70, "kicked")
		server.Close(71, "too late")
		time.Sleep(50 * ms)
		im.SetLink(transport.Link{RTT: 100 * ms})
		time.Sleep(time.Second)
		wantClosed(t, server, 70, false)
		if why, got := wantClosed(t, client, 70, true), drain(client); why != "kicked" || !slices.Equal(got, []string{"last words"}) {
			t.Errorf("the reason is %q, after %q", why, got)
		}
	})
}

func TestQuietConnectionLivesAndSilentOneTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, im := newRig(t, Config{}).connect(transport.Link{RTT: 80 * ms})
		if rtt := client.Stats().RTT; rtt < 75*ms || rtt > 90*ms {
			t.Errorf("the first RTT is %v", rtt)
		}
		time.Sleep(time.Minute)
		if client.Err() != nil || server.Err() != nil {
			t.Fatal(client.Err(), server.Err())
		}
		im.SetLink(transport.Link{Loss: 1})
		time.Sleep(12 * time.Second)
		wantClosed(t, client, transport.TimedOut, false)
		wantClosed(t, server, transport.TimedOut, false)
	})
}
