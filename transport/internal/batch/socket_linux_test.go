package batch

import (
	"fmt"
	"net"
	"testing"
	"time"
)

// A connected client takes replies only from the address that it wrote to, and
// the kernel's default for this one would be 127.0.0.1.
func TestBurstIsAnsweredFromTheAddressItWasSentTo(t *testing.T) {
	var delays Delays
	server, err := Listen(":0", &Schedule{Period: time.Millisecond}, &delays)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	client, err := net.Dial("udp", fmt.Sprint("127.0.0.2:", server.LocalAddr().(*net.UDPAddr).Port))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	deadline := time.Now().Add(5 * time.Second)
	_, _ = server.SetDeadline(deadline), client.SetDeadline(deadline)

	const burst, wait = slots + 20, 10 * time.Millisecond
	for i := range burst {
		_, _ = client.Write([]byte{byte(i)})
	}
	time.Sleep(wait)
	buf := make([]byte, 10)
	for range burst {
		n, from, err := server.ReadFrom(buf)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = server.WriteTo(buf[:n], from)
	}
	for i := range burst {
		if n, err := client.Read(buf); err != nil || n != 1 || buf[0] != byte(i) {
			t.Fatalf("reply %d is %v (%v)", i, buf[:n], err)
		}
	}
	if mean, p99 := delays.Summary(); mean == 0 || p99 == 0 {
		t.Errorf("the measured delay is %v, and %v at p99", mean, p99)
	}
}
