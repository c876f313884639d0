//go:build !js

package websocket_test

import (
	"log"
	"net/http"

	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/websocket"
)

func ExampleListener() {
	var games *server.Server
	sockets, err := websocket.NewListener(websocket.Config{Origins: []string{"https://play.example.com"}})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("GET /socket", sockets)
	go func() { log.Fatal(games.Serve(sockets)) }()
}
