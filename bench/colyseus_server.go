package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
)

// colyseusServer is our whole server with ten matches, over a Colyseus server whose ten rooms
// take as many inputs and patch the same states. They take turns on one core.
func colyseusServer() (figure, error) {
	const clients, length = 10 * workload.Squad, 2 * time.Second
	peer := new(trial)
	var err error
	if peer.server, err = startPeer(firstCore, "colyseus-server.js"); err != nil {
		return figure{}, err
	}
	defer peer.server.stop()
	dir, err := os.MkdirTemp("", "afterblow")
	if err != nil {
		return figure{}, err
	}
	defer os.RemoveAll(dir)
	where, err := serveRooms(peer.server, filepath.Join(dir, "certificate.pem"))
	if err != nil {
		return figure{}, err
	}
	if peer.load, err = startPeer(otherCores, "colyseus-load.js", "NODE_EXTRA_CA_CERTS="+where.Certificate); err != nil {
		return figure{}, err
	}
	defer peer.load.stop()
	d := duel{pace: 1}
	for round := range 3 {
		if d.last, err = once(setup{Replay: true}, clients, length); err != nil {
			return figure{}, err
		}
		warmUp := 2 * time.Second
		if round == 0 {
			warmUp *= 3 // for its compiler
			if err := peer.load.ask(map[string]any{"Addr": where.Addr, "Command": d.last.traffic().Command}, new(address)); err != nil {
				return figure{}, err
			}
		}
		theirs, err := peer.run(clients, warmUp, length)
		if err == nil {
			err = peer.load.ask(0, new(sample)) // its rooms close, and it rests during our turn
		}
		if err != nil {
			return figure{}, err
		}
		for i := range theirs.load { // an input counts once a room has had it
			theirs.load[i].Commands = theirs.server[i].Commands
		}
		d.add(busy(d.last.server), busy(theirs.server))
		d.pace = min(d.pace, d.last.pace(), theirs.pace())
	}
	return noted(median(d.ratios), "%v", &d), nil
}

// serveRooms gives the peer the states of the match that replayers play, and a certificate, which it also writes to a file.
func serveRooms(server *child, file string) (address, error) {
	s := scriptScene()
	s.length = 30 * time.Second
	p, err := rehearse(s)
	if err != nil {
		return address{}, err
	}
	certificate, key, err := loopbackCertificate()
	if err != nil {
		return address{}, err
	}
	if err := os.WriteFile(file, certificate, 0o600); err != nil {
		return address{}, err
	}
	where := address{Certificate: file}
	err = server.ask(map[string]any{"Players": s.players, "Sends": p.states(), "Certificate": string(certificate), "Key": string(key)}, &where)
	return where, err
}
