package transport_test

import (
	"fmt"

	"github.com/afterblow/afterblow/transport"
)

func ExamplePipe() {
	client, server := transport.Pipe()
	client.Send(transport.Ordered, []byte("join"))
	client.Send(transport.Latest, []byte("move"))
	client.Close(transport.Closed, "bye")

	for m, ok := server.Receive(); ok; m, ok = server.Receive() {
		fmt.Printf("%s, ordered: %v\n", m.Data, m.Ordered)
	}
	fmt.Println(server.Err())
	// Output:
	// join, ordered: true
	// move, ordered: false
	// connection closed with code 0: "bye"
}
