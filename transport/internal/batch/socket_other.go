//go:build !linux

package batch

import "net"

func batched(conn *net.UDPConn, _ *Schedule, _ *Delays) (net.PacketConn, error) { return conn, nil }
