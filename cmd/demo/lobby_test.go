package main

import (
	"strings"
	"testing"
)

func TestThePrintedCommandsGoFromALobbysQueueToAScore(t *testing.T) {
	lobby := launch(t, "lobby", "--http", "127.0.0.1:0", "--listen", "127.0.0.1:0", "--team-size", "2", "--length", "3s", "--tick-rate", "30", "--metrics", "127.0.0.1:0")
	join, web := append(strings.Fields(lobby.awaits(`demo (join .*)\n`)), "--no-browser"), lobby.awaits(`url=(.*/metrics)`)
	if stranger := launch(t, append(join, "--password", "guess")...); stranger.exit() == 0 || !strings.Contains(stranger.said(), "credential was refused") {
		t.Errorf("with a wrong password: %s", stranger.said())
	}
	player := launch(t, join...)
	awaitText(t, `afterblow_lobby_waiting{mode="teams"} 1\n`, func() string { return fetch(t, web) })
	bots := launch(t, strings.Fields(lobby.awaits(`demo (bots .*)\n`))...)
	lobby.awaits(`msg=result .* mode=teams reason=finished score=.*Rounds.*Ada:{Kills`)
	if player.exit() != 0 || bots.exit() != 0 || !strings.Contains(player.said(), "The match is over") {
		t.Errorf("the player said:\n%s\nand the bots:\n%s", player.said(), bots.said())
	}
	if lobby.terminate(); lobby.exit() != 0 || strings.Count(lobby.said(), "msg=result") != 1 {
		t.Errorf("the lobby said:\n%s", lobby.said())
	}
}

func TestAServerTakesPlayersWhoHaveNoUDP(t *testing.T) {
	serve := launch(t, "serve", "--open", "--listen", "127.0.0.1:0", "--websocket", "127.0.0.1:0", "--tick-rate", "30")
	launch(t, "bots", "", "-n", "1", "--tick-rate", "30", "--websocket", serve.awaits(`demo join .*--websocket (\S+)`)).awaits("playing")
}

func TestAHostWarnsItsGuestsWhoTakeItsStopCalmly(t *testing.T) {
	host := launch(t, "--no-browser", "--tick-rate", "32", "--drain-timeout", "7s")
	guest := launch(t, append(strings.Fields(host.awaits(`demo (join .*)\n`)), "--no-browser")...)
	guest.awaits("Open")
	host.terminate()
	guest.awaits("The server is stopping")
	if host.exit() != 0 || guest.exit() != 0 || !strings.HasSuffix(guest.said(), "The server stopped.\n") {
		t.Errorf("the host said:\n%s\nand the guest:\n%s", host.said(), guest.said())
	}
}
