package agones_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
	"github.com/afterblow/afterblow/transport/quic"
)

// This file is the matchmaker and the player of docs/deploy/README.md.

type Matchmaker struct {
	Cluster  *http.Client // carries the service account's token
	API      string       // https://kubernetes.default.svc
	Manifest string       // allocation.yaml
	Key      []byte       // the line in ticket.key, without its newline
}

// An Invitation goes to one player, over the matchmaker's own secure channel.
type Invitation struct{ Address, Pin, Ticket string }

func (m Matchmaker) Allocate(ctx context.Context, match string, players ...string) ([]Invitation, error) {
	url := m.API + "/apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations"
	body := strings.Replace(m.Manifest, "match-1", strconv.Quote(match), 1)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/yaml")
	request.Header.Set("Accept", "application/json")
	reply, err := m.Cluster.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	var allocation struct {
		Status struct {
			State, Address string
			Ports          []struct{ Port int }
			Metadata       struct{ Annotations map[string]string }
		}
	}
	err = json.NewDecoder(reply.Body).Decode(&allocation)
	got := allocation.Status
	if err != nil || got.State != "Allocated" || len(got.Ports) == 0 {
		return nil, errors.Join(fmt.Errorf("no server: %s, state %q", reply.Status, got.State), err)
	}

	address := net.JoinHostPort(got.Address, strconv.Itoa(got.Ports[0].Port))
	var invitations []Invitation
	for _, player := range players {
		ticket, err := server.Ticket{Subject: player, Match: match, Expires: time.Now().Add(time.Minute)}.Sign(m.Key)
		if err != nil {
			return nil, err
		}
		invitations = append(invitations, Invitation{address, got.Metadata.Annotations[agones.PinAnnotation], ticket})
	}
	return invitations, nil
}

// Join tries until ctx is done, since a player can arrive before the news of
// the allocation does.
func Join(ctx context.Context, game *afterblow.Game, to Invitation) (*client.Client, error) {
	for {
		conn, err := quic.Dial(ctx, to.Address, quic.DialConfig{Pin: to.Pin})
		if err != nil {
			return nil, err
		}
		c, err := client.New(conn, client.Config{Game: game, Ticket: to.Ticket})
		if err != nil {
			return nil, err
		}
		if err = c.Wait(ctx); err == nil {
			return c, nil
		}
		c.Close()
		if !errors.Is(err, client.ErrNoMatch) {
			return nil, err
		}
		time.Sleep(250 * time.Millisecond)
	}
}
