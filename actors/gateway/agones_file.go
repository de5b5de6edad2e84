package gateway

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/strictyaml"
)

// An allocator is one entry of the Agones file.
type allocator struct {
	// It serves the matches that fit all three. An empty list fits any.
	Queues  []string `yaml:"queues"`
	Regions []string `yaml:"regions"`
	Sites   []string `yaml:"sites"`

	Endpoint  string              `yaml:"endpoint"`
	Namespace string              `yaml:"namespace"`
	Selectors []map[string]string `yaml:"selectors"`
	CA        string              `yaml:"ca"`
	Cert      string              `yaml:"cert"`
	Key       string              `yaml:"key"`
}

func (a allocator) serves(m domain.Match) bool {
	fits := func(names []string, name string) bool {
		same := func(listed string) bool { return strings.EqualFold(strings.TrimSpace(listed), name) }
		return len(names) == 0 || slices.ContainsFunc(names, same)
	}
	return fits(a.Queues, m.Queue) && fits(a.Regions, m.Region) && fits(a.Sites, m.Site)
}

func readAgones(path string, log *slog.Logger) (agones, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Allocators []allocator `yaml:"allocators"`
	}
	lines, _, err := strictyaml.Read(text, &file)
	if err == nil && len(file.Allocators) == 0 {
		err = errors.New("needs allocators, a list with an endpoint in each")
	}
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("%s: %v", path, err)
	}
	all := make(agones, len(file.Allocators))
	for i, a := range file.Allocators {
		client, err := a.connect(filepath.Dir(path), log)
		if err != nil {
			err = err.In(fmt.Sprintf("allocators[%d]", i))
			return nil, fmt.Errorf("%s: line %d: %w", path, lines.Of(err.Field), err)
		}
		all[i] = allocatorClient{a, client}
	}
	return all, nil
}

func (a allocator) connect(dir string, log *slog.Logger) (*http.Client, *domain.Error) {
	if scheme := schemeOf(a.Endpoint); scheme == "" {
		const problem = "needs the allocator's URL, such as https://allocator.example.com"
		return nil, domain.ErrInvalid.Errorf(problem).In("endpoint")
	} else if scheme == "http" && a.CA+a.Cert+a.Key != "" {
		return nil, domain.ErrInvalid.Errorf("must be https:// to use ca, cert and key").In("endpoint")
	}
	beside := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(dir, name)
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if a.Cert+a.Key != "" {
		var err error
		config, err = RenewedTLS(beside(a.Cert), beside(a.Key), log)
		if err != nil {
			return nil, domain.ErrInvalid.Errorf("it and key must name a matching pair of PEM files: %v", err).In("cert")
		}
	}
	if a.CA != "" {
		text, err := os.ReadFile(beside(a.CA))
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, domain.ErrInvalid.Errorf("%v", cmp.Or(err, errors.New("the file has no PEM certificate"))).In("ca")
		}
	}
	return newCallClient(config), nil
}
