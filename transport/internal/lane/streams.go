package lane

import (
	"io"
	"slices"
	"time"
)

const (
	// KeptStreams is the most streams that a sender keeps open for the latest lane. At 64 sends
	// a second they cover a round trip of over 400 ms.
	KeptStreams = 32
	// calmAfter is how long after a loss each message still gets a stream of its own.
	calmAfter = 2 * time.Second
	// maxAckDelay is how long a QUIC peer may hold an acknowledgement.
	maxAckDelay = 25 * time.Millisecond
)

// streamRing is the latest lane's long-lived streams, which carry its messages in turn. Opening
// a stream costs more than sending on it, but a message behind a lost one would wait for
// it. So a stream is used again only once a loss on it would have shown, and none has.
type streamRing struct {
	kept   []keptStream // least recently written first
	lost   uint64       // Path.PacketsLost, as last seen
	lostAt time.Time
}

type keptStream struct {
	io.WriteCloser
	written time.Time
}

// rested returns the stream whose turn it is, or nil if it may still hold a lost message. QUIC
// notices a loss when a later packet is acknowledged, so the wait counts from the next message.
func (r *streamRing) rested(path *Path, now time.Time) io.WriteCloser {
	if len(r.kept) < 2 || path.PacketsLost != r.lost || now.Sub(r.kept[1].written) < path.RTT+4*path.Deviation+maxAckDelay {
		return nil
	}
	return r.kept[0].WriteCloser
}

// turn sends the stream that rested returned to the back.
func (r *streamRing) turn(now time.Time) {
	used := r.kept[0].WriteCloser
	r.kept = append(slices.Delete(r.kept, 0, 1), keptStream{used, now})
}

// send may block.
func (r *streamRing) send(session Session, frame []byte) error {
	opener, ok := session.(Opener)
	if !ok {
		return session.SendStream(frame)
	}
	path, now := session.Path(), time.Now()
	if path.PacketsLost != r.lost {
		for _, stream := range r.kept {
			if err := stream.Close(); err != nil {
				return err
			}
		}
		*r = streamRing{lost: path.PacketsLost, lostAt: now}
	}
	if stream := r.rested(&path, now); stream != nil {
		_, err := stream.Write(frame)
		r.turn(time.Now())
		return err
	}
	if len(r.kept) == KeptStreams || now.Sub(r.lostAt) < calmAfter {
		return session.SendStream(frame)
	}
	stream, err := opener.OpenStream()
	if err != nil {
		return err
	}
	_, err = stream.Write(frame)
	r.kept = append(r.kept, keptStream{stream, time.Now()})
	return err
}
