//go:build !js

package webtransport

import (
	"crypto/tls"
	"testing"
	"testing/synctest"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
)

func TestEveryInitialLimitIsInTheSettings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		endpoint := &quicgo.Transport{Conn: r.socket()}
		defer endpoint.Close()
		raw, err := endpoint.Dial(t.Context(), r.Addr(), &tls.Config{InsecureSkipVerify: true, NextProtos: []string{http3.NextProtoH3}},
			&quicgo.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true})
		if err != nil {
			t.Fatal(err)
		}
		conn := (&http3.Transport{EnableDatagrams: true}).NewClientConn(raw)
		<-conn.ReceivedSettings()
		for name, id := range map[string]uint64{"DATA": 0x2b61, "STREAMS_UNI": 0x2b64, "STREAMS_BIDI": 0x2b65} {
			if conn.Settings().Other[id] == 0 {
				t.Errorf("no WT_INITIAL_MAX_%s", name)
			}
		}
	})
}
