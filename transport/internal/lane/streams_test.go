package lane

import (
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// counting is an Opener that notes how each message left. A test reads it after synctest.Wait.
type counting struct {
	*script
	path                           Path
	opened, closed, single, atOnce int
	leastRest                      time.Duration
}

type countedStream struct {
	*counting
	written time.Time
}

func (s *counting) Path() Path               { return s.path }
func (s *counting) TryWriteAll([]byte) error { return nil }
func (s *counting) SendStream([]byte) error  { s.single++; return nil }
func (s *counting) OpenStream() (io.WriteCloser, error) {
	s.opened++
	return &countedStream{counting: s}, nil
}

func (s *countedStream) Close() error { s.closed++; return nil }
func (s *countedStream) Write(p []byte) (int, error) {
	s.leastRest, s.written = min(s.leastRest, time.Since(s.written)), time.Now()
	return len(p), nil
}

func (s *countedStream) TryWriteAll(p []byte) error {
	s.atOnce++
	_, err := s.Write(p)
	return err
}

func TestStreamsAreUsedAgainOnlyWhereNoLossCanHoldAMessageUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &counting{script: newScript(nil), leastRest: time.Hour}
		s.path.RTT = 100 * time.Millisecond
		c := New(s, ClientLimits)
		defer s.Close(transport.Closed, "")
		send := func(n int) {
			for range n {
				c.Send(transport.Latest, []byte("snapshot"))
				synctest.Wait()
				s.path.BytesSent += 40
				time.Sleep(time.Second / 64)
			}
		}
		if send(640); s.opened != 9 || s.atOnce != 631 || s.leastRest < s.path.RTT+maxAckDelay {
			t.Errorf("on a clean link: %+v", *s)
		}
		s.path.PacketsLost++
		if send(100); s.closed != 9 || s.single != 100 || s.atOnce != 631 {
			t.Errorf("after a loss: %+v", *s)
		}
		s.path.RTT = time.Second
		if send(640); s.opened-s.closed != KeptStreams || s.atOnce == 631 {
			t.Errorf("on a long link that is clean again: %+v", *s)
		}
	})
}
