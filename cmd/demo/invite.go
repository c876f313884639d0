package main

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow/transport/quic"
)

// reach returns the words with which a client finds a server, and plays the same game.
func (f GameFlags) reach(listener *quic.Listener) string {
	return shellWord(reachable(listener.Addr().String())) + flagWords("--pin", listener.Pin()) + f.words()
}

// reachable puts this machine's name in an address that has every interface.
func reachable(addr string) string {
	if host, port, _ := net.SplitHostPort(addr); net.ParseIP(host).IsUnspecified() {
		name, _ := os.Hostname()
		addr = net.JoinHostPort(name, port)
	}
	return addr
}

func (f GameFlags) words() string {
	unless := func(n, usual int) string {
		if n == usual {
			return ""
		}
		return strconv.Itoa(n)
	}
	return flagWords("--tick-rate", unless(f.TickRate, 128), "--send-every", unless(f.SendEvery, 2),
		"--character", f.Character, "--model", f.Model, "--rig", f.Rig, "--kit", f.Kit, "--level", f.Level)
}

// invite prints the commands that join this server.
func (c *serveCommand) invite(listener *quic.Listener, matches []string, ticket string) {
	reach := c.reach(listener)
	if c.Websocket != "" {
		reach += flagWords("--websocket", "ws://"+reachable(c.Websocket)+"/socket")
	}
	join, bots := reach, reach+flagWords("-n", strconv.Itoa(max(len(matches)*c.MaxPlayers-1, 1)))
	if !c.Open {
		key := flagWords("--ticket-key-file", c.TicketKeyFile, "--ticket-audience", c.TicketAudience)
		join += flagWords("--ticket", ticket) + "\nA ticket works once. Serve with --open to need none, or sign another:\n  demo ticket" +
			key + flagWords("--match", matches[0], "--subject", "NAME")
		// The first match is named last, so that the free seat is in it.
		bots += key + flagWords("--match", strings.Join(append(matches[1:], matches[0]), ","))
	}
	fmt.Printf("To play:\n  demo join %s\nTo fill the other seats:\n  demo bots %s\n", join, bots)
}

// flagWords spells pairs of a flag and its value, less those with no value.
func flagWords(pairs ...string) (words string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			words += " " + pairs[i] + " " + shellWord(pairs[i+1])
		}
	}
	return words
}

var plainWord = regexp.MustCompile(`^[\w./:,-]+$`)

func shellWord(s string) string {
	if plainWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
