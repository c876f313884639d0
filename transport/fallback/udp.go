//go:build !js

package fallback

import (
	"context"
	"crypto/tls"
	"errors"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

const udp = "quic"

func dialUDP(ctx context.Context, config Config) (transport.Conn, error) {
	return quic.Dial(ctx, config.Address, quic.DialConfig{Pin: config.Pin})
}

func untrusted(err error) bool {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	return unverified || errors.Is(err, quic.ErrWrongPin)
}
