package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

// The URL can set these, as connect_timeout, pool_ping_timeout and pool_max_conns.
const (
	connectTimeout = 5 * time.Second
	pingTimeout    = time.Second
	connections    = 10
)

func configure(url string) (*pgxpool.Config, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	// An @ in the path is the end of a password with a bare slash, which errors would show as the database's name.
	beforeQuery, _, _ := strings.Cut(rest, "?")
	_, path, _ := strings.Cut(beforeQuery, "/")
	config, err := pgxpool.ParseConfig(url)
	isPostgres := scheme == "postgres" || scheme == "postgresql"
	if err != nil || !isPostgres || strings.Contains(path, "@") {
		// pgx's error quotes the URL, and hides a password only where it can find one.
		return nil, domain.ErrInvalid.Errorf("the store's URL is not like " +
			"postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=require; " +
			"percent-encode any punctuation in the password, " +
			"and check its parameters and the files that they name")
	}
	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = connections
	}
	config.MaxConns = max(config.MaxConns, rows.LeastConnections)
	c := &config.ConnConfig.Config
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, connectTimeout)
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	return config, followLibpq(c)
}

// libpq is one connection's parameters that libpq acts on and pgx does not.
// It would send them to the server, which refuses them.
type libpq struct {
	*pgconn.Config
	dialer net.Dialer
}

// libpqParameters leave out those that pgx knows. Nil is for one that changes nothing which Muster does.
var libpqParameters = map[string]func(l *libpq, value string) error{
	"keepalives": func(l *libpq, v string) error {
		return number(v, func(n int) { l.dialer.KeepAliveConfig.Enable = n != 0 })
	},
	"keepalives_idle": func(l *libpq, v string) error {
		return number(v, func(n int) { l.dialer.KeepAliveConfig.Idle = time.Duration(n) * time.Second })
	},
	"keepalives_interval": func(l *libpq, v string) error {
		return number(v, func(n int) { l.dialer.KeepAliveConfig.Interval = time.Duration(n) * time.Second })
	},
	"keepalives_count": func(l *libpq, v string) error {
		return number(v, func(n int) { l.dialer.KeepAliveConfig.Count = n })
	},
	"hostaddr": (*libpq).hostAddresses,
	"sslcrl":   (*libpq).revocations,
	"ssl_min_protocol_version": func(l *libpq, v string) error {
		return l.tlsVersion(v, func(c *tls.Config, version uint16) { c.MinVersion = version })
	},
	"ssl_max_protocol_version": func(l *libpq, v string) error {
		return l.tlsVersion(v, func(c *tls.Config, version uint16) { c.MaxVersion = version })
	},
	"fallback_application_name": func(l *libpq, v string) error {
		l.RuntimeParams["application_name"] = cmp.Or(l.RuntimeParams["application_name"], v)
		return nil
	},

	// Passing over these would weaken what the URL asks for.
	"gssencmode":  only("GSSAPI encryption; use sslmode", "disable", "prefer"),
	"requiressl":  only("it; use sslmode=require", "0"),
	"sslcrldir":   only("a folder of lists; put them in one file for sslcrl"),
	"requirepeer": only("checking a socket's owner"),
	"replication": only("replication connections", "0", "false", "off", "no"),

	"client_encoding": nil, "gsslib": nil, "gssdelegation": nil, "load_balance_hosts": nil,
	"sslcompression": nil, "sslkeylogfile": nil, "tcp_user_timeout": nil, // every call has a deadline
}

func followLibpq(c *pgconn.Config) error {
	dialer := net.Dialer{Timeout: c.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{Enable: true}}
	l := &libpq{c, dialer}
	c.DialFunc = l.dialer.DialContext
	for name, follow := range libpqParameters {
		value := c.RuntimeParams[name]
		delete(c.RuntimeParams, name)
		if value == "" || follow == nil {
			continue
		}
		if err := follow(l, value); err != nil {
			return domain.ErrInvalid.Errorf("the store's URL has %s=%.80q: %v", name, value, err)
		}
	}
	return nil
}

func number(text string, set func(int)) error {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return errors.New("that is not a whole number")
	}
	set(int(n))
	return nil
}

func only(lacking string, harmless ...string) func(*libpq, string) error {
	return func(_ *libpq, value string) error {
		if !slices.Contains(harmless, value) {
			return errors.New("Muster does not support " + lacking)
		}
		return nil
	}
}

var errAddresses = errors.New("that is not an IP address for each host")

// hostAddresses connects to an address for each host, whose name still serves for certificates and passwords.
func (l *libpq) hostAddresses(list string) error {
	hosts := []*string{&l.Host}
	addresses := strings.Split(list, ",")
	for _, f := range l.Fallbacks {
		hosts = append(hosts, &f.Host)
	}
	known := map[string][]string{}
	for _, host := range hosts {
		if known[*host] == nil { // a host comes once for each way to try it
			if len(addresses) == 0 {
				return errAddresses
			}
			if _, err := netip.ParseAddr(addresses[0]); err != nil {
				return errAddresses
			}
			known[*host] = addresses[:1]
			addresses = addresses[1:]
		}
		if network, _ := pgconn.NetworkAddress(*host, 0); network == "unix" { // the default, where the URL has no host
			*host = known[*host][0]
		}
	}
	l.LookupFunc = func(_ context.Context, host string) ([]string, error) {
		if known[host] == nil {
			return []string{host}, nil
		}
		return known[host], nil
	}
	return nil
}

func (l *libpq) eachTLS(change func(*tls.Config)) {
	for _, f := range append(slices.Clip(l.Fallbacks), &pgconn.FallbackConfig{TLSConfig: l.TLSConfig}) {
		if f.TLSConfig != nil {
			change(f.TLSConfig)
		}
	}
}

func (l *libpq) tlsVersion(name string, set func(*tls.Config, uint16)) error {
	i := slices.Index([]string{"tlsv1", "tlsv1.1", "tlsv1.2", "tlsv1.3"}, strings.ToLower(name))
	if i < 0 {
		return errors.New("that is not one of TLSv1, TLSv1.1, TLSv1.2, TLSv1.3")
	}
	l.eachTLS(func(c *tls.Config) { set(c, tls.VersionTLS10+uint16(i)) })
	return nil
}

// revocations refuses a server whose certificate is on a list in a file.
// As in libpq, a file that is not there has none.
func (l *libpq) revocations(file string) error {
	text, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	revoked := map[[2]string]bool{}
	lists := 0
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		list, err := x509.ParseRevocationList(block.Bytes)
		if err != nil {
			return err
		}
		lists++
		for _, entry := range list.RevokedCertificateEntries {
			revoked[[2]string{string(list.RawIssuer), entry.SerialNumber.String()}] = true
		}
	}
	if lists == 0 {
		return errors.New("the file has no PEM revocation list")
	}
	l.eachTLS(func(c *tls.Config) {
		c.VerifyConnection = func(state tls.ConnectionState) error {
			for _, shown := range state.PeerCertificates {
				if revoked[[2]string{string(shown.RawIssuer), shown.SerialNumber.String()}] {
					return fmt.Errorf("the certificate of %s is revoked", shown.Subject)
				}
			}
			return nil
		}
	})
	return nil
}
