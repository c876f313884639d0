package batch

import (
	"net"
	"testing"
	"time"
)

func TestOnePortThatDialsTwoAddressesIsAnsweredFromEach(t *testing.T) {
	server, err := Listen(":0", &Schedule{Period: time.Millisecond}, new(Delays))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	client, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	deadline := time.Now().Add(20 * time.Second)
	_, _ = server.SetDeadline(deadline), client.SetDeadline(deadline)

	buf, peers := make([]byte, 1), map[byte]net.Addr{}
	for _, host := range []byte{2, 3} {
		_, _ = client.WriteTo([]byte{host}, &net.UDPAddr{IP: net.IPv4(127, 0, 0, host), Port: server.LocalAddr().(*net.UDPAddr).Port})
		if _, peers[host], err = server.ReadFrom(buf); err != nil {
			t.Fatal(err)
		}
	}
	for host, peer := range peers {
		_, _ = server.WriteTo([]byte{host}, peer)
		if _, from, err := client.ReadFrom(buf); err != nil || !from.(*net.UDPAddr).IP.Equal(net.IPv4(127, 0, 0, host)) {
			t.Errorf("127.0.0.%d was answered from %v (%v)", host, from, err)
		}
	}
}
