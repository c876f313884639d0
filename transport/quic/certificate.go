package quic

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

const (
	day = 24 * time.Hour
	// Browsers accept a hash only for a certificate that is valid for under 14
	// days. Ours starts a day early, for slow clocks, and is replaced with a
	// day to spare, for fast ones.
	generatedFrom, generatedUntil, renewAfter = -day, 12 * day, 11 * day

	// reloadEvery is how often handshakes look at the certificate's files.
	reloadEvery = time.Second
)

// certificates picks the certificate for each handshake.
type certificates struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	due     time.Time // of the next reload or renewal

	certPEM, keyPEM []byte // as last read, good or not
	problem         string // as last logged

	next      *tls.Certificate            // generated, to be served when due
	generated map[string]*tls.Certificate // by pinnedName
}

func newCertificates(certFile, keyFile string, log *slog.Logger) (*certificates, error) {
	c := &certificates{certFile: certFile, keyFile: keyFile, log: log, generated: map[string]*tls.Certificate{}}
	if (certFile == "") != (keyFile == "") {
		return nil, errors.New("a certificate needs both its file and its key's file")
	}
	return c, c.update()
}

// pinnedName is the server name by which a client asks for a pinned certificate.
func pinnedName(hash []byte) string { return hex.EncodeToString(hash[:8]) + ".pin.invalid" }

func (c *certificates) get(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refresh()
	if pinned := c.generated[hello.ServerName]; pinned != nil {
		return pinned, nil
	}
	return c.current, nil
}

func (c *certificates) pins() string {
	if c.certFile != "" {
		return ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refresh()
	return fmt.Sprintf("%x,%x", sha256.Sum256(c.current.Certificate[0]), sha256.Sum256(c.next.Certificate[0]))
}

func (c *certificates) refresh() {
	if time.Now().Before(c.due) {
		return
	}
	before := c.current
	err := c.update()
	switch {
	case err != nil && err.Error() != c.problem:
		c.problem = err.Error()
		c.log.Error("keeping the old certificate", "err", err)
	case c.current != before:
		c.problem = ""
		c.log.Info("serving a new certificate", "sha256", fmt.Sprintf("%x", sha256.Sum256(c.current.Certificate[0])))
	}
}

func (c *certificates) update() error {
	if c.certFile == "" {
		return c.renew()
	}
	c.due = time.Now().Add(reloadEvery)
	certPEM, err := os.ReadFile(c.certFile)
	if err != nil {
		return err
	}
	keyPEM, err := os.ReadFile(c.keyFile)
	if err != nil {
		return err
	}
	if c.current != nil && bytes.Equal(certPEM, c.certPEM) && bytes.Equal(keyPEM, c.keyPEM) {
		return nil
	}
	c.certPEM, c.keyPEM = certPEM, keyPEM
	bom := []byte("\ufeff") // Windows editors add it, and it hides the first block
	cert, err := tls.X509KeyPair(bytes.TrimPrefix(certPEM, bom), bytes.TrimPrefix(keyPEM, bom))
	if err != nil {
		return fmt.Errorf("certificate %q with key %q: %w", c.certFile, c.keyFile, err)
	}
	c.current = &cert
	return nil
}

// renew serves the certificate whose pin was given out in advance, and makes the one to follow it.
func (c *certificates) renew() (err error) {
	now := time.Now().Round(0) // the wall clock, which runs on while a laptop sleeps
	current, from := c.next, c.due
	if current == nil || !now.Before(from.Add(renewAfter)) { // nobody came in all its turn
		from = now
		if current, err = c.generate(from); err != nil {
			return err
		}
	}
	next, err := c.generate(from.Add(renewAfter))
	if err == nil {
		c.current, c.next, c.due = current, next, from.Add(renewAfter)
	}
	return err
}

// generate makes a certificate to be served from a time.
func (c *certificates) generate(from time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "afterblow"},
		NotBefore:   from.Add(generatedFrom),
		NotAfter:    from.Add(generatedUntil),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	hash, cert := sha256.Sum256(der), &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
	c.generated[pinnedName(hash[:])] = cert
	return cert, nil
}
