package browser

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// pipe carries rod's messages, each ended by a zero byte. Unlike a debugging port, it is open
// to nobody else, and closes when the test dies.
type pipe struct {
	in  *bufio.Reader
	out io.Writer

	mu     sync.Mutex
	errors []string
}

func (p *pipe) Send(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

// Read notes the page's errors too. Rod hands events to a goroutine of their own, where a
// reply could overtake one.
func (p *pipe) Read() ([]byte, error) {
	message, err := p.in.ReadBytes(0)
	message = bytes.TrimSuffix(message, []byte{0})
	if text := complaint(message); text != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.errors = append(p.errors, text)
	}
	return message, err
}

// complaint returns the error that a message reports, if it reports one.
func complaint(message []byte) string {
	var event struct {
		Method string
		Params struct {
			Type             string
			Args             []*proto.RuntimeRemoteObject
			ExceptionDetails *proto.RuntimeExceptionDetails
			Entry            proto.LogLogEntry
		}
	}
	_ = json.Unmarshal(message, &event) // Other messages have other shapes.
	switch e := event.Params; {
	case event.Method == "Runtime.exceptionThrown":
		return e.ExceptionDetails.Text + " " + describe(e.ExceptionDetails.Exception)
	case event.Method == "Runtime.consoleAPICalled" && (e.Type == "error" || e.Type == "assert"):
		return "console." + e.Type + ": " + describe(e.Args...)
	case event.Method == "Log.entryAdded" && e.Entry.Level == proto.LogLogEntryLevelError:
		return e.Entry.Text + " " + e.Entry.URL
	case event.Method == "Inspector.targetCrashed":
		return "the page crashed"
	}
	return ""
}

func describe(objects ...*proto.RuntimeRemoteObject) string {
	var words []string
	for _, o := range objects {
		if o != nil {
			words = append(words, cmp.Or(o.Description, o.Value.Str()))
		}
	}
	return strings.Join(words, " ")
}

// patient gives up on each call after Patience.
type patient struct{ *cdp.Client }

func (c patient) Call(ctx context.Context, session, method string, params any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	return c.Client.Call(ctx, session, method, params)
}
