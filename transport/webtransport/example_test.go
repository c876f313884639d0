//go:build !js

package webtransport_test

import (
	"fmt"
	"log"

	"github.com/afterblow/afterblow/transport/quic"
	"github.com/afterblow/afterblow/transport/webtransport"
)

func Example() {
	browsers, err := webtransport.NewServer(webtransport.Config{Origins: []string{"https://play.example.com"}})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := quic.Listen("", quic.Config{WebTransport: browsers})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	// The page passes listener.Addr() and listener.Pin() to Dial.
	fmt.Println(len(listener.Pin()), "digits to pin")
	// Output: 64 digits to pin
}
