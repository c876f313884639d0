package fallback

import (
	"context"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/webtransport"
)

const udp = "webtransport"

func dialUDP(ctx context.Context, config Config) (transport.Conn, error) {
	return webtransport.Dial(ctx, config.Address, webtransport.DialConfig{Pin: config.Pin})
}

// untrusted is false, since a page is not told why a connection failed.
func untrusted(error) bool { return false }
