//go:build unix && !race

package cluster_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
)

// certify makes a certificate for loopback that is its own authority.
func certify(t *testing.T) (cert, key string, config *tls.Config) {
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{Organization: []string{"Muster tests"}}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "pem")
		must(0, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	cert = write("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private)))
	key = write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private)))
	config = &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(cert, key))}, RootCAs: x509.NewCertPool(), NextProtos: []string{"h2"}}
	config.RootCAs.AddCert(config.Certificates[0].Leaf)
	return cert, key, config
}

// requireUser leaves etcd to the user "muster", who may touch only /muster/.
func requireUser(t *testing.T, address string, config *tls.Config, password string) {
	etcd, ctx := must(clientv3.New(clientv3.Config{Endpoints: []string{address}, TLS: config, Logger: zap.NewNop()})), t.Context()
	defer etcd.Close()
	for user, password := range map[string]string{"root": rand.Text(), "muster": password} {
		must(etcd.UserAdd(ctx, user, password))
		must(etcd.RoleAdd(ctx, user))
		must(etcd.UserGrantRole(ctx, user, user))
	}
	must(etcd.RoleGrantPermission(ctx, "muster", "/muster/", clientv3.GetPrefixRangeEnd("/muster/"), clientv3.PermissionType(clientv3.PermReadWrite)))
	must(etcd.AuthEnable(ctx))
}

func TestTLSAndCredentials(t *testing.T) {
	slow(t)
	t.Parallel()
	cert, key, trusted := certify(t)
	f := &fleet{TB: t, binary: shipped, postgres: servertest.StartPostgres(t)}
	f.etcd = servertest.StartEtcd(t, "https", "--cert-file", cert, "--key-file", key, "--trusted-ca-file", cert, "--client-cert-auth", "--bcrypt-cost", "4")
	requireUser(t, f.etcd.Address, trusted, "hunter2")
	env := []string{"MUSTER_ETCD_USER=muster", "MUSTER_ETCD_PASSWORD=hunter2"}
	for _, peer := range []string{"MUSTER_NODE", "MUSTER_ETCD"} {
		env = append(env, peer+"_CA="+cert, peer+"_CERT="+cert, peer+"_KEY="+key)
	}
	f.launch(env...).park(regions)
	f.awaitOwned(regions, f.nodes...)

	_, _, stranger := certify(t)
	for name, certificates := range map[string][]tls.Certificate{"ours": trusted.Certificates, "another's": stranger.Certificates, "none": nil} {
		config := trusted.Clone()
		config.Certificates = certificates
		conn, err := tls.Dial("tcp", f.nodes[0].address, config)
		if err == nil {
			_, err = conn.Read(make([]byte, 1)) // the server's verdict comes with its first bytes
			_ = conn.Close()
		}
		if (err == nil) != (name == "ours") {
			t.Errorf("a client whose certificate is %s got %v", name, err)
		}
	}

	refused := f.add(append(env, "MUSTER_ETCD_PASSWORD=hunter3")...)
	if code := refused.Stop(0); code != 1 || !strings.Contains(refused.Log(), "authentication failed") || strings.Contains(refused.Log(), "hunter") {
		t.Errorf("with a wrong password, exit code %d and:\n%s", code, refused.Log())
	}
}
