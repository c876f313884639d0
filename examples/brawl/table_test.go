package main

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/bindings/ts"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport/quic"
)

const (
	annsName      = "<b>Ann</b>"
	width, height = 480, 270
	// stallLimit is the longest allowed, so that on a busy machine few
	// corrections have a stall to excuse them.
	stallLimit = time.Second
	silence    = 10 * time.Second
)

// table is a match, with Ann's page and Bob's client.
type table struct {
	*testing.T
	match *server.Match
	page  *browser.Page
	url   string
	// reads returns the page's text.
	reads func() string
	bob   *native
	mark  uint8
}

func newTable(t *testing.T) *table {
	browser.Find(t)
	g := newMatch(t, func(site http.Handler) http.Handler { return site })
	g.page = browser.Open(t, "about:blank")
	g.reads = func() string { return fmt.Sprintf("%s\nwith the errors %q", g.page.Text("body"), g.page.Errors()) }
	g.page.Resize(width, height)
	g.open()
	return g
}

// newMatch is a table that Ann has yet to come to.
func newMatch(t *testing.T, wrap func(site http.Handler) http.Handler) *table {
	g := &table{T: t}
	listeners, err := ts.Listen("", nil)
	g.check(err)
	t.Cleanup(func() { listeners.Close() })
	site, err := newSite(t.Context(), listeners)
	g.check(err)
	pages := httptest.NewServer(wrap(site))
	t.Cleanup(pages.Close)

	games, err := server.New(server.Config{Game: endlessIce(), Open: true, Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	g.check(err)
	t.Cleanup(games.Close)
	g.match, err = games.StartMatch(server.MatchConfig{Settings: afterblow.Settings{
		StallLimit: stallLimit, Silence: silence, Grace: browser.Patience,
	}})
	g.check(err)
	go func() { _ = listeners.Serve(games) }()

	conn, err := quic.Dial(t.Context(), listeners.UDP.Addr().String(), quic.DialConfig{Pin: listeners.UDP.Pin()})
	g.check(err)
	c, err := client.New(conn, client.Config{Game: rules.Game(0), Name: "Bob"})
	g.check(err)
	t.Cleanup(c.Close)
	g.bob = &native{}
	go g.bob.play(c)

	g.url = pages.URL + "/?name=" + url.QueryEscape(annsName)
	return g
}

func (g *table) open() {
	g.page.Navigate(g.url)
	g.page.Eval(`logged = []; console.debug = line => logged.push(line)`, nil)
	g.page.Wait(`scores.children.length === 2`)
}

// endlessIce is Brawl where nobody drowns, so that it does not matter how long
// a busy machine holds a key down.
func endlessIce() *afterblow.Game {
	game := rules.Game(0)
	sea := &game.Systems[slices.IndexFunc(game.Systems, func(s systems.System) bool { return s.Name == "sea" })]
	addHooks := sea.Server
	sea.Server = func(w *systems.World) func() {
		addHooks(w)
		return nil
	}
	return game
}

func (g *table) check(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *table) do(f func(*systems.World)) {
	g.Helper()
	g.check(g.match.Do(g.Context(), f))
}

func named(w *systems.World, name string) *systems.Player {
	for p := range w.Players() {
		if p.Name() == name {
			return p
		}
	}
	return nil
}

// withAnn looks at the server's copy of Ann's character, if she is connected.
func (g *table) withAnn(f func(*systems.Character)) {
	g.Helper()
	g.do(func(w *systems.World) {
		if p := named(w, annsName); p != nil {
			f(p.Character())
		}
	})
}

func (g *table) until(what string, done func() bool) {
	g.Helper()
	for deadline := time.Now().Add(browser.Patience); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			g.Fatalf("waited in vain until %s; the page reads:\n%s", what, g.reads())
		}
	}
}

func (g *table) untilAnn(what string, done func(*systems.Character) bool) {
	g.Helper()
	g.until("Ann "+what, func() (is bool) {
		g.withAnn(func(c *systems.Character) { is = done(c) })
		return is
	})
}

// settle returns once nobody presses a button, no snowball flies, and the page
// has drawn all that the server did until then.
func (g *table) settle() {
	g.Helper()
	g.until("all is quiet", func() (quiet bool) {
		g.do(func(w *systems.World) {
			quiet = true
			for c := range w.Characters() {
				quiet = quiet && c.Input().Held == 0 && c.Cooldown("throw").Charges == 1
			}
		})
		return quiet && g.bob.seesNoSnowball()
	})
	// The server marks the moment with a score, which the page shows.
	g.mark++
	g.do(func(w *systems.World) { ecs.Get[rules.Catch](w.Entities(), named(w, "Bob").ID()).Fish = g.mark % 5 })
	g.page.Wait(fmt.Sprintf(`scores.textContent.includes("Bob%d /")`, g.mark%5))
}

// corrections returns the page's count of those that no stall explains.
func (g *table) corrections() (n int) {
	g.Helper()
	g.page.Eval(`+net.textContent.match(/corrections: (\d+)/)[1]`, &n)
	return n
}

// native is a player whose render loop is a goroutine.
type native struct {
	mu        sync.Mutex
	input     ability.Input
	events    []client.Event
	snowballs int
}

func (n *native) play(c *client.Client) {
	for range time.Tick(time.Second / 60) {
		n.mu.Lock()
		frame, err := c.Frame(n.input, client.View{})
		n.events, n.snowballs = append(n.events, frame.Events...), len(frame.Projectiles)
		n.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func (n *native) hold(in ability.Input) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.input = in
}

func (n *native) forget() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.events = nil
}

func (n *native) seesNoSnowball() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.snowballs == 0
}

func (n *native) sawAnn(change systems.RosterChange) int {
	return count(n, func(e client.RosterChange) bool { return e.Change == change && e.Player.Name == annsName })
}

// count returns how many events of a type, since forget, pass a test.
func count[T client.Event](n *native, matches func(T) bool) (total int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, event := range n.events {
		if e, ok := event.(T); ok && matches(e) {
			total++
		}
	}
	return total
}
