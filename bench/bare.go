package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// The baseline is quic-go with its defaults, used as cheaply as they allow: one
// timer for all clients, no goroutine for a stream, and no work on any message.

const bareALPN = "bare"

var bareConfig = &quic.Config{EnableDatagrams: true}

// bareConn is either end of a bare connection.
type bareConn struct {
	*quic.Conn
	datagrams bool
	ordered   *quic.Stream
	events    float64 // due
}

func (c *bareConn) send(data []byte) error {
	if c.datagrams {
		return c.SendDatagram(data)
	}
	stream, err := c.OpenUniStreamSync(context.Background())
	if err != nil {
		return err
	}
	if _, err := stream.Write(data); err != nil {
		return err
	}
	return stream.Close()
}

// receive reports the size of each message on the latest lane.
func (c *bareConn) receive(each func(int)) error {
	buf := make([]byte, 2048)
	for c.datagrams {
		data, err := c.ReceiveDatagram(context.Background())
		if err != nil {
			return err
		}
		each(len(data))
	}
	for {
		stream, err := c.AcceptUniStream(context.Background())
		if err != nil {
			return err
		}
		n, _ := io.ReadFull(stream, buf) // ends with the stream
		each(n)
	}
}

type bareServer struct {
	mu    sync.Mutex
	conns []*bareConn
}

func (*bareServer) sample(int) (sample, error) { return sample{}, nil }

// loopbackCertificate returns one that signs itself, and its key, in PEM.
func loopbackCertificate() (certificate, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "bench"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now(), NotAfter: time.Now().Add(time.Hour)}
	if certificate, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private); err != nil {
		return nil, nil, err
	}
	key, err = x509.MarshalPKCS8PrivateKey(private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), err
}

// serveBare leaves errors for the load to report.
func serveBare(s *setup) (role, error) {
	certificate, key, err := loopbackCertificate()
	if err != nil {
		return nil, err
	}
	identity, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, err
	}
	listener, err := quic.ListenAddr("127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{identity}, NextProtos: []string{bareALPN}}, bareConfig)
	if err != nil {
		return nil, err
	}
	s.Addr, s.Certificate = listener.Addr().String(), string(certificate)
	b := new(bareServer)
	go b.accept(listener, s.Datagrams)
	go b.send(*s.Bare)
	return b, nil
}

func (b *bareServer) accept(listener *quic.Listener, datagrams bool) {
	for {
		conn, err := listener.Accept(context.Background())
		if err != nil {
			return
		}
		ordered, err := conn.OpenStream()
		if err != nil {
			return
		}
		c := &bareConn{Conn: conn, datagrams: datagrams, ordered: ordered}
		go func() { _ = c.receive(func(int) {}) }()
		b.mu.Lock()
		b.conns = append(b.conns, c)
		b.mu.Unlock()
	}
}

func (b *bareServer) send(t traffic) {
	snapshot, events := make([]byte, t.Snapshot), make([]byte, t.Events)
	for range time.Tick(sendPeriod) {
		b.mu.Lock()
		for _, c := range b.conns {
			if c.events += t.EventShare; c.events >= 1 {
				c.events--
				_, _ = c.ordered.Write(events)
			}
			_ = c.send(snapshot)
		}
		b.mu.Unlock()
	}
}

func (l *load) joinBare(ctx context.Context, _ uint64) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(l.Certificate))
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	addr, err := net.ResolveUDPAddr("udp", l.Addr)
	if err != nil {
		return err
	}
	conn, err := quic.Dial(ctx, socket, addr, &tls.Config{RootCAs: roots, NextProtos: []string{bareALPN}}, bareConfig)
	if err != nil {
		return err
	}
	c := &bareConn{Conn: conn, datagrams: l.Datagrams}
	go func() { l.fail(c.receive(func(size int) { l.count(&l.counted.Snapshots, size) })) }()
	go func() {
		ordered, err := conn.AcceptStream(context.Background())
		if err == nil {
			_, err = io.Copy(io.Discard, ordered)
		}
		l.fail(err)
	}()
	go func() {
		stagger()
		command := make([]byte, l.Bare.Command)
		for range time.Tick(sendPeriod) {
			l.fail(c.send(command))
			l.count(&l.counted.Commands, len(command))
		}
	}()
	return nil
}
