//go:build js

// The browser's side of Brawl: the same client and rules as a native player's,
// with a canvas to draw on.
package main

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/transport/webtransport"
)

var (
	window   = js.Global()
	document = window.Get("document")
	game     = rules.Game(0)
)

type page struct {
	controls *controls
	scene    *scene
	hud      *hud
	// client is the present one, or the last while another is being connected.
	client *client.Client
}

func main() {
	p := &page{controls: newControls(), scene: newScene(), hud: newHUD()}
	onShout(func(text string) {
		if p.client != nil {
			// It fails only on a connection that has ended, which the next frame reports.
			_ = client.Send(p.client, rules.Shout{Text: text})
		}
	})

	// The token is stored only while the page reloads, so that a duplicated tab
	// is a new player, and not a rival for this one's seat.
	store, key := window.Get("sessionStorage"), "seat of "+playerName()
	var token string
	if stored := store.Call("getItem", key); stored.Truthy() {
		token = stored.String()
	}
	store.Call("removeItem", key)
	listen(window, "pagehide", func(js.Value) { store.Call("setItem", key, token) })

	// A hidden tab gets no animation frames, so it reconnects only once it is shown.
	frames := animationFrames()
	for {
		err := p.connect(token)
		if err == nil {
			token = p.client.ResumeToken()
			err = p.play(frames)
		}
		switch {
		case errors.Is(err, client.ErrTimedOut) && token != "":
			p.hud.status.set("Reconnecting…")
		case errors.Is(err, client.ErrNoMatch) && token != "":
			token = "" // away for longer than the server keeps a seat
		default:
			p.hud.status.set(fmt.Sprintf("%v. Reload to play.", err))
			select {} // The page's listeners still call in.
		}
		frames()
	}
}

// connect takes a seat: the one that the token names, or else a new one.
func (p *page) connect(token string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	// The pin is asked for each time, because the server renews its certificate.
	server, err := fetchJSON("server.json")
	if err != nil {
		return err
	}
	conn, err := webtransport.Dial(ctx, server.Get("addr").String(), webtransport.DialConfig{Pin: server.Get("pin").String()})
	if err != nil {
		return err
	}
	c, err := client.New(conn, client.Config{Game: game, Name: playerName(), Resume: token})
	if err != nil {
		return err
	}
	if err := c.Wait(ctx); err != nil {
		c.Close()
		return err
	}
	p.client = c
	return nil
}

// play draws frames until the connection ends.
func (p *page) play(nextFrame func()) error {
	for {
		nextFrame()
		frame, err := p.client.Frame(p.controls.input(p.scene), client.View{})
		if err != nil {
			return err
		}
		if frame.Ready {
			p.scene.draw(frame)
			p.hud.update(frame, p.client.Stats())
		}
	}
}

// playerName returns the page's ?name=.
func playerName() string {
	if name := window.Get("URLSearchParams").New(window.Get("location").Get("search")).Call("get", "name"); name.Truthy() {
		return name.String()
	}
	return "Penguin"
}
