package transport

import (
	"sync"
	"time"

	"github.com/afterblow/afterblow/transport/internal/inbox"
)

const (
	pipeMessage = 1 << 20
	pipeQueue   = 4 << 20
)

// Pipe returns the two ends of a connection inside this process, for hosting
// and playing at once. Each end may belong to a goroutine of its own. Messages
// arrive at once, and are lost only from a latest lane that nobody polls.
func Pipe() (a, b Conn) {
	mu := new(sync.Mutex)
	x := &pipeEnd{mu: mu, in: inbox.Inbox{Limit: pipeQueue}}
	y := &pipeEnd{mu: mu, in: inbox.Inbox{Limit: pipeQueue}, peer: x}
	x.peer = y
	return x, y
}

type pipeEnd struct {
	mu    *sync.Mutex // guards both ends
	peer  *pipeEnd
	in    inbox.Inbox
	stats Stats
	err   error
}

func (p *pipeEnd) Send(how Delivery, data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.err != nil:
	case len(data) > pipeMessage:
		p.closeLocked(MessageTooLarge, "message is past the size limit")
	case !p.peer.in.Put(data, how == Ordered, time.Now()):
		p.closeLocked(TooSlow, "too much output is queued")
	default:
		p.stats.PacketsSent++
		p.stats.BytesSent += uint64(len(data))
		p.peer.stats.BytesReceived += uint64(len(data))
	}
}

func (p *pipeEnd) Receive() (Message, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	data, ordered, waited, ok := p.in.Take()
	return Message{Data: data, Ordered: ordered, Waited: waited}, ok
}

func (p *pipeEnd) Budget(time.Duration) int { return pipeMessage }

func (p *pipeEnd) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats
}

func (p *pipeEnd) Close(code Code, reason string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeLocked(code, reason)
}

func (p *pipeEnd) closeLocked(code Code, reason string) {
	if p.err == nil {
		p.err = &CloseError{Code: code, Reason: reason}
		p.peer.err = &CloseError{Code: code, Reason: reason, Remote: true}
	}
}

func (p *pipeEnd) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}
