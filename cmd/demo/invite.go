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

// invite prints the commands that join this server.
func (c *serveCommand) invite(listener *quic.Listener, matches []string, ticket string) {
	addr := listener.Addr().String()
	if host, port, _ := net.SplitHostPort(addr); net.ParseIP(host).IsUnspecified() {
		name, _ := os.Hostname()
		addr = net.JoinHostPort(name, port)
	}
	rate := ""
	if c.TickRate != 128 {
		rate = strconv.Itoa(c.TickRate)
	}
	reach := shellWord(addr) + flagWords("--pin", listener.Pin(), "--tick-rate", rate, "--character", c.Character, "--model", c.Model, "--rig", c.Rig, "--kit", c.Kit)
	join, bots := reach, reach+flagWords("-n", strconv.Itoa(max(len(matches)*c.MaxPlayers-1, 1)))
	if !c.Open {
		// The first match is named last, so that the free seat is in it.
		join += flagWords("--ticket", ticket)
		bots += flagWords("--ticket-key-file", c.TicketKeyFile, "--ticket-audience", c.TicketAudience,
			"--match", strings.Join(append(matches[1:], matches[0]), ","))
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
