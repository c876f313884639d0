package browser

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// Params holds the arguments of a DevTools method.
type Params map[string]any

// pipe carries DevTools messages: JSON, each ended by a zero byte.
type pipe struct {
	out   io.Writer
	ended chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
	errors  []string
}

type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Message, Data string }
}

func newPipe(in io.Reader, out io.Writer) *pipe {
	p := &pipe{out: out, ended: make(chan struct{}), waiting: map[int]chan message{}}
	go p.read(bufio.NewReader(in))
	return p
}

func (p *pipe) read(in *bufio.Reader) {
	defer close(p.ended)
	for {
		var m message
		text, err := in.ReadBytes(0)
		if err != nil || json.Unmarshal(text[:len(text)-1], &m) != nil {
			return
		}
		p.mu.Lock()
		if reply := p.waiting[m.ID]; reply != nil {
			delete(p.waiting, m.ID)
			reply <- m
		} else if complaint := complaint(m); complaint != "" {
			p.errors = append(p.errors, complaint)
		}
		p.mu.Unlock()
	}
}

func (p *pipe) call(session, method string, params Params, result any) error {
	reply := make(chan message, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = reply
	p.mu.Unlock()

	text, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{id, session, method, params})
	if err != nil {
		return err
	}
	if _, err := p.out.Write(append(text, 0)); err != nil {
		return err
	}
	select {
	case m := <-reply:
		if m.Error != nil {
			return fmt.Errorf("%s %s", m.Error.Message, m.Error.Data)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-p.ended:
		return errors.New("the browser has ended")
	case <-time.After(Patience):
		return fmt.Errorf("no answer in %v", Patience)
	}
}

// object is a JavaScript value as the protocol describes it.
type object struct {
	Value       json.RawMessage
	Description string
}

func (o object) String() string {
	if o.Description != "" {
		return o.Description
	}
	var text string
	if json.Unmarshal(o.Value, &text) != nil {
		return string(o.Value)
	}
	return text
}

type exception struct {
	Text      string
	Exception object
}

func (e *exception) Error() string { return e.Text + " " + e.Exception.String() }

// complaint returns the error that an event reports, if it reports one.
func complaint(m message) string {
	var event struct {
		Type             string
		Args             []object
		ExceptionDetails exception
		Entry            struct{ Level, Text, URL string }
	}
	_ = json.Unmarshal(m.Params, &event) // Other events have other shapes.
	switch {
	case m.Method == "Runtime.exceptionThrown":
		return event.ExceptionDetails.Error()
	case m.Method == "Runtime.consoleAPICalled" && (event.Type == "error" || event.Type == "assert"):
		words := []string{"console." + event.Type + ":"}
		for _, arg := range event.Args {
			words = append(words, arg.String())
		}
		return strings.Join(words, " ")
	case m.Method == "Log.entryAdded" && event.Entry.Level == "error":
		return event.Entry.Text + " " + event.Entry.URL
	case m.Method == "Inspector.targetCrashed":
		return "the page crashed"
	}
	return ""
}
