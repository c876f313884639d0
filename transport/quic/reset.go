package quic

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net"
	"os"

	quicgo "github.com/quic-go/quic-go"
)

// resetKey lets the next process at an address tell this one's clients that it has gone. So it comes
// from a secret that outlasts a process: Linux's random ID of this boot, or else the certificate's key.
// With neither it is nil. Servers that shared a key could be made to reset each other's clients
// (RFC 9000, 21.11), so the host's name and the address go into it.
func resetKey(addr net.Addr, keyPEM []byte) *quicgo.StatelessResetKey {
	secret, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if len(secret) == 0 {
		secret = keyPEM
	}
	host, err := os.Hostname()
	if len(secret) == 0 || err != nil {
		return nil
	}
	mac := hmac.New(sha256.New, secret)
	_, _ = fmt.Fprintln(mac, "afterblow stateless reset", host, addr)
	return (*quicgo.StatelessResetKey)(mac.Sum(nil))
}
