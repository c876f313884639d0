package quic

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var quiet = slog.New(slog.DiscardHandler)

func TestDialVerifiesTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Config{})
		if _, err := r.dial(DialConfig{Pin: strings.Repeat("ab", 32)}); !errors.Is(err, ErrWrongPin) {
			t.Errorf("with another pin: %v", err)
		}
		_, err := r.dial(DialConfig{})
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
			t.Errorf("with no pin: %v", err)
		}
		if _, err := r.dial(DialConfig{Pin: r.Pin()[1:]}); err == nil || !strings.Contains(err.Error(), "64 hexadecimal digits") {
			t.Errorf("with a short pin: %v", err)
		}
		if _, err := r.dial(DialConfig{Pin: " " + strings.ToUpper(r.Pin()[:2]+":"+r.Pin()[2:]) + "\n"}); err != nil {
			t.Errorf("with the pin as pasted: %v", err)
		}
		time.Sleep(time.Second)
		if failed := r.Stats().Failed; failed != 2 {
			t.Errorf("%d handshakes failed", failed)
		}
	})
}

func TestRenewalSuitsBrowsersAndKeepsOldPinsWorking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Config{Logger: quiet})
		first := r.Pin()
		for range 30 {
			served, _ := r.certs.get(&tls.ClientHelloInfo{})
			cert, err := x509.ParseCertificate(served.Certificate[0])
			if now := time.Now(); err != nil || now.Before(cert.NotBefore) || now.After(cert.NotAfter) || cert.NotAfter.Sub(cert.NotBefore) >= 14*day {
				t.Fatalf("at %v, a browser would refuse the certificate (%v)", now, err)
			}
			time.Sleep(day)
		}
		for _, pin := range []string{first, r.Pin()} {
			if _, err := r.dial(DialConfig{Pin: pin}); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestPinsGivenOutAtAnyMomentHoldForABrowserForElevenDays(t *testing.T) {
	const s = time.Second
	// The waits before the pins are given out, and before they are used.
	for _, waits := range [][2]time.Duration{
		{0, 0}, {11*day - s, 2 * s}, {11*day - s, 11 * day}, {0, 22*day - s}, {22*day - s, 2 * s}, {22 * day, 11 * day}, {100 * day, 11 * day},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, Config{Logger: quiet})
			time.Sleep(waits[0])
			pins := r.Pins()
			time.Sleep(waits[1])
			served, _ := r.certs.get(&tls.ClientHelloInfo{}) // a browser cannot name its pin
			hash := fmt.Sprintf("%x", sha256.Sum256(served.Certificate[0]))
			if !slices.Contains(strings.Split(pins, ","), hash) || r.Pin() != hash {
				t.Errorf("after %v: it gave out %s, serves %s, and its pin is %s", waits, pins, hash, r.Pin())
			}
			cert, _ := x509.ParseCertificate(served.Certificate[0])
			if time.Since(cert.NotBefore) < day || time.Until(cert.NotAfter) < day {
				t.Errorf("after %v: a clock that is a day out would refuse the certificate", waits)
			}
			for _, pin := range []string{pins, strings.Repeat("ab", 32) + ", " + hash} {
				if _, err := r.dial(DialConfig{Pin: pin}); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// writeCertificate returns the pool that trusts the new files, and no others.
func writeCertificate(t *testing.T, certFile, keyFile string) *x509.CertPool {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(day), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	keyDER, _ := x509.MarshalPKCS8PrivateKey(key)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	fromNotepad := "\ufeff" + strings.ReplaceAll(string(certPEM), "\n", "\r\n")
	if err := errors.Join(os.WriteFile(certFile, []byte(fromNotepad), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600)); err != nil {
		t.Fatal(err)
	}
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(certPEM)
	return pool
}

func TestCertificateFilesReloadAndABrokenOneIsIgnored(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	synctest.Test(t, func(t *testing.T) {
		if _, err := Listen("", Config{CertFile: certFile, KeyFile: keyFile}); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("without the files: %v", err)
		}
		var log bytes.Buffer
		first := writeCertificate(t, certFile, keyFile)
		r := newRig(t, Config{CertFile: certFile, KeyFile: keyFile, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		trusts := func(pool *x509.CertPool) bool {
			time.Sleep(2 * reloadEvery)
			_, err := r.dial(DialConfig{RootCAs: pool})
			synctest.Wait()
			return err == nil
		}
		if err := os.WriteFile(keyFile, []byte("half written"), 0o600); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if !trusts(first) || strings.Count(log.String(), "keeping the old certificate") != 1 {
				t.Errorf("after a broken key, the log holds %q", log.String())
			}
		}
		if second := writeCertificate(t, certFile, keyFile); !trusts(second) || trusts(first) {
			t.Error("the new certificate is not the one served")
		}
	})
}
