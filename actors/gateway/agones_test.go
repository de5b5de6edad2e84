package gateway

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/muster/muster/domain"
)

// A fleet stands in for an Agones allocator, as its published API and its source describe one:
// it wants a client certificate, tries selectors in order, and answers 429 if none fits.
type fleet struct {
	mu      sync.Mutex
	servers []*fleetServer
	// lose makes it allocate, and then drop the connection.
	lose bool
	// lag is for how many requests it has not seen the labels of allocated servers.
	lag int
}

const reachedAt = `"address":"192.0.2.4","addresses":[{"type":"ExternalIP","address":"2001:db8::4"}],` +
	`"ports":[{"name":"default","port":7463}]`

type fleetServer struct {
	name, namespace, state string
	labels, annotations    map[string]string
}

func (f *fleet) add(name, namespace, group string) *fleetServer {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &fleetServer{name, namespace, "READY", map[string]string{"agones.dev/fleet": group}, map[string]string{}}
	f.servers = append(f.servers, s)
	return s
}

func (f *fleet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Namespace           string
		GameServerSelectors []struct {
			MatchLabels     map[string]string
			GameServerState string
		}
		Metadata struct{ Labels, Annotations map[string]string }
	}
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	if body.Decode(&asked) != nil || r.Method+r.URL.Path != "POST/gameserverallocation" || len(asked.Metadata.Labels[matchLabel]) > 63 || len(fmt.Sprint(asked.Metadata.Annotations)) > 256<<10 {
		http.Error(w, `{"code":3,"message":"invalid"}`, http.StatusBadRequest)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lag--
	for _, selector := range asked.GameServerSelectors {
		if f.lag >= 0 && selector.GameServerState == "ALLOCATED" {
			continue
		}
		for _, s := range f.servers {
			wanted := maps.Clone(s.labels)
			if maps.Copy(wanted, selector.MatchLabels); s.namespace != asked.Namespace || s.state != selector.GameServerState || !maps.Equal(wanted, s.labels) {
				continue
			}
			s.state = "ALLOCATED"
			maps.Copy(s.labels, asked.Metadata.Labels)
			if maps.Copy(s.annotations, asked.Metadata.Annotations); f.lose {
				f.lose = false
				panic(http.ErrAbortHandler)
			}
			must(fmt.Fprintf(w, `{"gameServerName":%q,%s,"nodeName":"n","source":"local"}`, s.name, reachedAt))
			return
		}
	}
	http.Error(w, `{"code":8,"message":"there is no available GameServer to allocate","details":[]}`, http.StatusTooManyRequests)
}

// agonesFile serves a fleet, and writes a file in which ALLOCATOR stands for the keys that reach it.
func agonesFile(t *testing.T, f *fleet, text string) string {
	server := httptest.NewUnstartedServer(f)
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	dir, pair := t.TempDir(), server.TLS.Certificates[0]
	for name, text := range map[string][]byte{
		"cert.pem":    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		"key.pem":     pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}),
		"agones.yaml": []byte(strings.NewReplacer("ALLOCATOR", "endpoint: "+server.URL+", ca: cert.pem, cert: cert.pem, key: key.pem", "URL", server.URL).Replace(text)),
	} {
		must(0, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	return filepath.Join(dir, "agones.yaml")
}

func TestAgonesGivesAMatchOneServerAtItsSite(t *testing.T) {
	f := &fleet{lose: true}
	f.add("other", "default", "any")
	f.add("spare", "europe", "old")
	wanted := f.add("wanted", "europe", "new")
	place := must(AgonesPlacer(agonesFile(t, f, `allocators:
  - {sites: [FRA], queues: [duel], namespace: europe, selectors: [{agones.dev/fleet: new}, {agones.dev/fleet: old}], ALLOCATOR}
  - {sites: [iad], ALLOCATOR}
  - {sites: [nrt], endpoint: URL, ca: cert.pem}
`), nil))
	started := map[string]domain.Server{}
	ask := func(id, site string, joining ...string) string {
		m := domain.Match{ID: id, Queue: "duel", Site: site, Teams: []domain.Team{{Players: []domain.Seat{{ID: "ari"}}}}}
		m.Connection = started[id].Connection
		p := domain.Placement{ID: id, Match: m, Joining: joining, Handle: started[id].Handle}
		server, err := place(t.Context(), p)
		if err == nil {
			started[id] = server
		}
		return fmt.Sprint(string(server.Connection), err)
	}
	for _, c := range [][2]string{
		{ask("m1", "fra"), "asking Agones"}, // the answer is lost
		{ask("m1", "fra"), `{"name":"wanted",` + reachedAt + `}`},
		{ask("m1", "fra", "ari"), `"wanted"`},
		{ask("gone", "fra", "ari"), "429"}, // joiners never get a new server
		{ask("m2", "fra"), `"spare"`},
		{ask("m3", "fra"), "no available GameServer"},
		{ask("m4", "nrt"), "asking Agones"}, // with no certificate
		{ask("m4", "iad"), `"other"`},
		{ask("m5", "syd"), `no allocator for queue "duel"`},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if got := parse[roster]([]byte(wanted.annotations[rosterAnnotation])); wanted.labels[matchLabel] != "m1" || got.Teams[0].Players[0].ID != "ari" || len(got.Joining) != 1 {
		t.Errorf("the server has %+v", wanted)
	}
}

func TestAJoinerGoesToTheMatchsOwnServerUntilThatIsGone(t *testing.T) {
	f := &fleet{lose: true, lag: 2}
	f.add("stray", "default", "any")
	own := f.add("own", "default", "any")
	placer := must(AgonesPlacer(agonesFile(t, f, "allocators: [{ALLOCATOR}]"), nil))
	s := start(t, func(o *setup) { o.engine.Placer = placer })
	path := "/v1/matches/" + s.pair("duel", "a", "b", domain.TicketMatched)
	s.call("PUT "+path+"/backfill", `{"left":["pb"],"for":"1h"}`).want(200)
	s.create(solo("duel", "c", 1500))
	if joined := s.await("c", domain.TicketMatched); parse[gameServer](joined.Connection).Name != "own" {
		t.Errorf("the joiner was sent to %s", joined.Connection)
	}

	f.mu.Lock()
	own.state = "SHUTDOWN"
	f.mu.Unlock()
	s.call("PUT "+path+"/backfill", `{"left":["pc"],"for":"1h"}`).want(200)
	s.create(solo("duel", "d", 1500))
	s.eventually("the offer ends", func() bool { return get[domain.Match](s, path).Backfill == nil })
	s.await("d", domain.TicketSearching)
}

func TestAMatchWithoutAHandleSendsNoJoinerToAStray(t *testing.T) {
	f := new(fleet)
	labelled := f.add("labelled", "default", "any")
	labelled.state, labelled.labels[matchLabel] = "ALLOCATED", "m"
	place := must(AgonesPlacer(agonesFile(t, f, "allocators: [{ALLOCATOR}]"), nil))
	join := func(server string) error {
		m := domain.Match{ID: "m", Connection: must(json.Marshal(gameServer{Name: server}))}
		_, err := place(t.Context(), domain.Placement{ID: "j", Match: m, Joining: []string{"ari"}})
		return err
	}
	if err := join("labelled"); err != nil {
		t.Errorf("on its own server: %v", err)
	}
	if failure, ok := errors.AsType[*domain.PlacementError](join("another")); !ok || !failure.Final {
		t.Errorf("on a stray: got %v, want a final failure", failure)
	}
}

func TestTheLargestRosterFitsAnAnnotation(t *testing.T) {
	name := strings.Repeat("x", domain.MaxNameBytes)
	seat := domain.Seat{ID: name, Name: name, Ticket: name, Role: name, Data: must(json.Marshal(strings.Repeat("x", 60_000)))}
	m := domain.Match{ID: "m"}
	for range domain.MaxSeats {
		m.Teams = append(m.Teams, domain.Team{Name: name, Players: []domain.Seat{seat}})
	}
	text := must(annotation(domain.Placement{Match: m}))
	if got := parse[roster]([]byte(text)); len(text) > maxRosterBytes || len(got.Teams) != domain.MaxSeats || got.Teams[0].Players[0].ID != name || m.Teams[0].Players[0].Data == nil {
		t.Errorf("got %d bytes: %.300s", len(text), text)
	}
}

func TestABadAgonesFileIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "needs allocators",
		"allocators:\n  - endpiont: URL": `line 2: allocators[0]: unknown key "endpiont"`,
		"allocators:\n  - endpoint: allocator:443":           "line 2: allocators[0].endpoint",
		"allocators:\n  - endpoint: URL\n    cert: cert.pem": "line 3: allocators[0].cert",
		"allocators:\n  - endpoint: URL\n    ca: key.pem":    "line 3: allocators[0].ca",
	} {
		if _, err := AgonesPlacer(agonesFile(t, new(fleet), text), nil); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
