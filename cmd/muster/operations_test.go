//go:build unix

package main

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

const eventsSecret = "MUSTER_EVENTS_SECRET=whsec_dGhpcnR5LXR3byBieXRlcyBvZiBzaWduaW5nIGtleSE="

func TestPromtoolAcceptsTheMetricsAndTheAlerts(t *testing.T) {
	t.Parallel()
	promtool := program(t, "promtool")
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	s := newServer(t, duelRules)
	s.env = []string{eventsSecret}
	s.start("--events-url", receiver.URL)
	s.create("duel", "a", 1500)
	s.create("duel", "b", 1500)
	s.await("a", domain.TicketMatched)
	s.write("rules.yaml", "queues: 1")
	s.check(s.process.Process.Signal(syscall.SIGHUP))
	s.awaitLog("keeping the old rules")
	_, metrics := s.call("GET /metrics", "")
	check := exec.Command(promtool, "check", "metrics")
	check.Stdin = bytes.NewReader(metrics)
	if out, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
	for _, want := range []string{
		"# TYPE muster_wait_seconds histogram\n", "# TYPE muster_matches_total counter\n", "# TYPE muster_waiting_tickets gauge\n",
		`muster_http_refusals_total{code="unavailable"} 0`, `muster_rules_reloads_total{result="failed"} 1`, "muster_rules_reload_failing 1", "muster_build_info{",
	} {
		if !bytes.Contains(metrics, []byte(want)) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	checkListedMetrics(t, string(metrics))
	alerts, err := os.ReadFile("../../docs/deploy/alerts.yaml")
	s.check(err)
	for _, name := range regexp.MustCompile(`muster_\w+`).FindAll(alerts, -1) {
		if !bytes.Contains(metrics, name) && !bytes.HasPrefix(name, []byte("muster_cluster_")) {
			t.Errorf("an alert reads %s, which a healthy service lacks", name)
		}
	}
	if out, err := exec.Command(promtool, "test", "rules", "../../docs/deploy/alerts_test.yaml").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

// checkListedMetrics wants the manual to give each of a service's metrics its type and its labels.
func checkListedMetrics(t *testing.T, metrics string) {
	manual, err := os.ReadFile("../../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, family := range regexp.MustCompile(`# TYPE (muster_\w+) (\w+)\n(.*)`).FindAllStringSubmatch(metrics, -1) {
		name, kind, sample := family[1], family[2], family[3]
		var labels []string
		for _, label := range regexp.MustCompile(`(\w+)="`).FindAllStringSubmatch(sample, -1) {
			if label[1] != "le" {
				labels = append(labels, label[1])
			}
		}
		row := strings.TrimSpace(fmt.Sprintf("| `%s` | %s | %s", name, kind, strings.Join(labels, ", ")))
		// This service has no sites, so it leaves that label out.
		if !bytes.Contains(manual, []byte(row+" |")) && !bytes.Contains(manual, []byte(row+", site |")) {
			t.Errorf("docs/operations.md lacks the row %s |", row)
		}
	}
}

func TestAnEmptyVariableLeavesTheDefault(t *testing.T) {
	for _, flag := range serveCommand().Flags {
		t.Setenv(env(flag.Names()[0])[0], "")
	}
	s := newServer(t, duelRules).start()
	if _, err := os.Stat(filepath.Join(s.dir, "muster-data", "muster.db")); err != nil {
		t.Error(err)
	}
}

func TestASignalEndsTheReadingOfRules(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	pipe := filepath.Join(s.dir, "slow.yaml")
	s.check(syscall.Mkfifo(pipe, 0o600))
	process := s.command("serve", "--rules", pipe)
	s.check(process.Start())
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once the process reads
	s.check(err)
	defer writer.Close()
	signalled := time.Now()
	s.check(process.Process.Signal(syscall.SIGTERM))
	if _ = process.Wait(); process.ProcessState.ExitCode() != 1 || time.Since(signalled) >= stopLimit {
		t.Errorf("it ended with %v after %v", process.ProcessState, time.Since(signalled))
	}
}

// certify writes a self-signed cert.pem for loopback, and its key.pem, and returns a pool that trusts it alone.
func (s *server) certify() *x509.CertPool {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.check(err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	s.check(err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	s.check(err)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	s.write("cert.pem", string(text))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(text)
	return pool
}

func TestARenewedCertificateIsServedAndABrokenOneIsNot(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules)
	trusts := func(pool *x509.CertPool) {
		t.Helper()
		connection, err := tls.Dial("tcp", strings.TrimPrefix(s.url, "https://"), &tls.Config{RootCAs: pool})
		s.check(err)
		connection.Close()
	}
	first := s.certify()
	s.start("--tls-cert", "cert.pem", "--tls-key", "key.pem")
	trusts(first)
	s.write("key.pem", "half written")
	trusts(first)
	s.awaitLog("keeping the old certificate")
	trusts(s.certify())
}
