package main

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/cluster"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/domain"
	"github.com/urfave/cli/v2"
)

func clusterFlags() []cli.Flag {
	const category = "Cluster"
	text := func(name, value, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Value: value, Usage: usage, EnvVars: env(name), Category: category}
	}
	return []cli.Flag{
		text("etcd", "", "join the nodes that share --store, through etcd at `ADDRS`, separated by commas"),
		text("etcd-ca", "", "reach etcd over TLS, trusting the authority in `FILE`"),
		text("etcd-cert", "", "show etcd the certificate in `FILE`"),
		text("etcd-key", "", "read its private key from `FILE`"),
		text("etcd-user", "", "sign in to etcd as `NAME`, with MUSTER_ETCD_PASSWORD"),
		text("node", "127.0.0.1:7456", "be reached by the other nodes at `ADDR`"),
		text("node-listen", "", "listen for them on `ADDR`, if that is not --node"),
		text("node-ca", "", "use mutual TLS between nodes, trusting the authority in `FILE`"),
		text("node-cert", "", "show other nodes the certificate in `FILE`"),
		text("node-key", "", "read its private key from `FILE`"),
		&cli.BoolFlag{
			Name:     "insecure-cluster",
			Usage:    "listen for nodes beyond loopback without TLS",
			EnvVars:  env("insecure-cluster"),
			Category: category,
		},
	}
}

// clusterOf returns nil for a node that runs alone.
func clusterOf(c *cli.Context) (_ *actors.Cluster, err error) {
	if c.String("etcd") == "" {
		for _, flag := range clusterFlags() {
			if name := flag.Names()[0]; name != "etcd" && c.IsSet(name) {
				return nil, misuse(c, "--%s is for a cluster, which needs --etcd", name)
			}
		}
		return nil, nil
	} else if storeURL(c) == "" {
		return nil, misuse(c, "--etcd needs --store and no --data, since the nodes share a PostgreSQL database")
	}
	config := cluster.Config{
		Etcd:         strings.Split(strings.ReplaceAll(c.String("etcd"), " ", ""), ","),
		EtcdUser:     c.String("etcd-user"),
		EtcdPassword: os.Getenv("MUSTER_ETCD_PASSWORD"),
		Address:      c.String("node"), Listen: c.String("node-listen"), Insecure: c.Bool("insecure-cluster"),
	}
	config.TLS, err = readTLS(c, "node")
	if err != nil {
		return nil, err
	}
	config.EtcdTLS, err = readTLS(c, "etcd")
	if err != nil {
		return nil, err
	}
	return cluster.New(config)
}

// readTLS reads the flags --PEER-ca, --PEER-cert and --PEER-key, and returns nil if none is given.
func readTLS(c *cli.Context, peer string) (*tls.Config, error) {
	ca, cert, key := c.String(peer+"-ca"), c.String(peer+"-cert"), c.String(peer+"-key")
	if ca+cert+key == "" {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if cert+key != "" {
		var err error
		config, err = gateway.RenewedTLS(cert, key, nil)
		if err != nil {
			return nil, domain.ErrInvalid.Errorf("--%[1]s-cert and --%[1]s-key must name a matching pair of PEM files: %v",
				peer, err)
		}
	}
	if ca != "" {
		text, err := os.ReadFile(ca)
		if err != nil {
			return nil, domain.ErrInvalid.Errorf("--%s-ca: %v", peer, err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, domain.ErrInvalid.Errorf("--%s-ca: %s has no PEM certificate", peer, ca)
		}
	}
	return config, nil
}
