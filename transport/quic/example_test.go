package quic_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

func Example() {
	ctx := context.Background()
	listener, err := quic.Listen("", quic.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	client, err := quic.Dial(ctx, listener.Addr().String(), quic.DialConfig{Pin: listener.Pin()})
	if err != nil {
		log.Fatal(err)
	}
	client.Send(transport.Ordered, []byte("hello"))

	server, err := listener.Accept(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for server.Err() == nil {
		if m, ok := server.Receive(); ok {
			fmt.Printf("%s\n", m.Data)
			break
		}
		time.Sleep(time.Second / 128)
	}
	// Output: hello
}
