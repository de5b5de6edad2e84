package gateway

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"log/slog"
	"os"
	"sync"
)

// RenewedTLS returns settings that show the certificate in two PEM files, as a
// server or as a client. The files are read at each handshake, so a renewal
// needs no signal. While they are no matching pair, the last that was stays in use.
func RenewedTLS(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	pair := &keyPair{certFile: certFile, keyFile: keyFile, log: cmp.Or(log, slog.Default())}
	if _, err := pair.read(); err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion:           tls.VersionTLS12,
		GetCertificate:       func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return pair.current(), nil },
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return pair.current(), nil },
	}, nil
}

type keyPair struct {
	certFile, keyFile string
	log               *slog.Logger

	mu          sync.Mutex
	cert, key   []byte // as last read, good or not
	certificate *tls.Certificate
}

func (p *keyPair) current() *tls.Certificate {
	p.mu.Lock()
	defer p.mu.Unlock()
	if changed, err := p.read(); err != nil {
		p.log.Error("keeping the old certificate", "file", p.certFile, "cause", err)
	} else if changed {
		p.log.Info("reloaded the certificate", "file", p.certFile)
	}
	return p.certificate
}

// read reports each change of the files once.
func (p *keyPair) read() (changed bool, err error) {
	cert, noCert := os.ReadFile(p.certFile)
	key, noKey := os.ReadFile(p.keyFile)
	if p.certificate != nil && bytes.Equal(cert, p.cert) && bytes.Equal(key, p.key) {
		return false, nil
	}
	p.cert, p.key = cert, key
	certificate, err := tls.X509KeyPair(cert, key)
	err = cmp.Or(noCert, noKey, err)
	if err == nil {
		p.certificate = &certificate
	}
	return true, err
}
