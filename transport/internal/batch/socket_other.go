//go:build !linux

package batch

import (
	"net"
	"time"
)

func batched(conn *net.UDPConn, _ time.Duration, _ *Delays) (net.PacketConn, error) { return conn, nil }
