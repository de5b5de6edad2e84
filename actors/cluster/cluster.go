// Package cluster spreads an engine's regions and its rating actor over several
// nodes, as virtual actors of Proto.Actor Cluster with etcd for membership.
//
// Placement is only a hint: two nodes may run one region for a while. Safety
// comes from the PostgreSQL store that the nodes share, which takes writes from
// the latest owner alone. This package carries requests to where a region should
// be, and keeps each region running somewhere.
package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
)

// Config describes one node. Those that share a store and an etcd are one cluster.
type Config struct {
	// Address is the HOST:PORT at which the other nodes reach this one, and its name.
	// The host is a name or an IPv4 address, and may be loopback only if etcd's is too.
	Address string
	// Listen is the address to bind, if that is not Address.
	Listen string
	// TLS makes nodes prove themselves to each other. It needs this node's
	// certificate, for Address's host, and in RootCAs the authority of all nodes.
	TLS *tls.Config

	// Etcd lists etcd's endpoints.
	Etcd                   []string
	EtcdTLS                *tls.Config
	EtcdUser, EtcdPassword string

	// Insecure lets the node listen beyond loopback without TLS and EtcdTLS.
	// Whoever reaches it, or etcd, can then do all that the API key allows.
	Insecure bool
}

// New checks a config, and returns a value for [actors.Options.Cluster]. The
// engine joins when it starts, and hands its regions over when it closes.
func New(config Config) (*actors.Cluster, error) {
	config.Listen = cmp.Or(config.Listen, config.Address)
	config.Etcd = slices.Clone(config.Etcd)
	if err := cmp.Or(config.checkEtcd(), config.checkAddress()); err != nil {
		return nil, err
	}
	bind, err := config.bind()
	if err != nil {
		return nil, err
	}
	return call.NewCluster(config.Address, func(ctx context.Context, engine call.Node) (call.Member, error) {
		return join(ctx, config, bind, engine)
	}), nil
}

func (c *Config) checkEtcd() error {
	if len(c.Etcd) == 0 || slices.Contains(c.Etcd, "") {
		return domain.ErrInvalid.Errorf("an etcd address is missing; give one or more such as 127.0.0.1:2379")
	} else if (c.EtcdUser == "") != (c.EtcdPassword == "") {
		return domain.ErrInvalid.Errorf("etcd's user and password go together, and only one is given")
	}
	starts := func(scheme string) bool {
		return slices.ContainsFunc(c.Etcd, func(endpoint string) bool { return strings.HasPrefix(endpoint, scheme) })
	}
	if c.EtcdTLS == nil && starts("https://") {
		c.EtcdTLS = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	if c.EtcdTLS != nil && starts("http://") { // etcd's client would drop TLS in silence
		return domain.ErrInvalid.Errorf("an etcd address starts with http://, but TLS is set for etcd; use https://")
	}
	return nil
}

// hostName leaves out IPv6 addresses, which Proto.Actor joins to their ports without brackets.
var hostName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

func (c *Config) checkAddress() error {
	host, port, _ := net.SplitHostPort(c.Address)
	number, err := strconv.ParseUint(port, 10, 16)
	validPort := err == nil && port[0] != '0' && number != 0
	validHost := hostName.MatchString(host) && host != "0.0.0.0"
	if !validPort || !validHost {
		return domain.ErrInvalid.Errorf("the node's address %q is not a name or IPv4 address and a port "+
			"that others can reach, such as 10.0.0.1:7456", c.Address)
	}
	// Nodes on two machines would have one name, and take every region from each other for ever.
	if isLocal(c.Address) && slices.ContainsFunc(c.Etcd, func(endpoint string) bool { return !isLocal(endpoint) }) {
		return domain.ErrInvalid.Errorf("the node's address %s is loopback, but etcd's is not; "+
			"give --node one that other machines reach, such as 10.0.0.1:7456", c.Address)
	}
	if c.TLS == nil {
		return nil
	}
	hasCertificate := len(c.TLS.Certificates) > 0 || c.TLS.GetCertificate != nil && c.TLS.GetClientCertificate != nil
	if c.TLS.RootCAs == nil || !hasCertificate {
		return domain.ErrInvalid.Errorf("mutual TLS between nodes needs an authority, a certificate and its key")
	}
	return nil
}

// isLocal reports whether an address or an etcd endpoint is loopback or a Unix socket. It looks up no name.
func isLocal(address string) bool {
	hostPort := strings.TrimPrefix(strings.TrimPrefix(address, "http://"), "https://")
	host := (&url.URL{Host: strings.TrimSuffix(hostPort, "/")}).Hostname()
	isSocket := strings.HasPrefix(address, "unix:") || strings.HasPrefix(address, "unixs:")
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() || isSocket
}

func (c *Config) bind() (*net.TCPAddr, error) {
	bind, err := net.ResolveTCPAddr("tcp", c.Listen)
	switch {
	case err != nil:
		return nil, domain.ErrInvalid.Errorf("the node cannot listen on %q: %v", c.Listen, err)
	case bind.Port == 0:
		return nil, domain.ErrInvalid.Errorf("the node cannot listen on %q: it needs a fixed port", c.Listen)
	case !bind.IP.IsLoopback() && !c.Insecure && (c.TLS == nil || c.EtcdTLS == nil):
		return nil, domain.ErrInvalid.Errorf(
			"%s is open to other machines, which needs TLS both between nodes and for etcd; "+
				"on a network that you trust, --insecure-cluster does without", c.Listen)
	}
	return bind, nil
}
