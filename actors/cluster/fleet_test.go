//go:build unix && !race

package cluster_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/domain"
)

const rules = "queues:\n  duel: {team_size: 2, max_party: 1, patience: 100ms, tick: 500ms}\n"

var builds string // a folder

func TestMain(m *testing.M) {
	builds = must(os.MkdirTemp("", "muster-builds-"))
	defer os.RemoveAll(builds)
	servertest.RunAtOnce(3)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// build never uses the race detector, which fires inside Proto.Actor's remoting. So the
// tests of a fleet are left out of a run with it, where it would watch only their clients.
func build(name string, flags ...string) string {
	binary := filepath.Join(builds, name)
	args := slices.Concat([]string{"build", "-race=false", "-buildvcs=false", "-ldflags=-s -w", "-o", binary}, flags, []string{"../../cmd/muster"})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building muster: %v\n%s", err, out))
	}
	return binary
}

var shipped = sync.OnceValue(func() string { return build("muster") })

// slow leaves a test out of a short run. CI's is with the race detector, and so has none of these files.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out all but one of the tests that start a cluster")
	}
}

// A fleet is muster processes with a PostgreSQL and an etcd of their own.
type fleet struct {
	testing.TB
	binary   func() string
	rules    string // or else the usual ones
	postgres *servertest.Postgres
	etcd     *servertest.Etcd

	mu    sync.Mutex // of nodes, against the goroutines of a load
	nodes []*node
}

// A node reaches both servers through proxies.
type node struct {
	*servertest.Process
	fleet           *fleet
	api, address    string
	rules           string // a file
	toEtcd, toStore *servertest.Proxy
	env             []string
}

func newFleet(t testing.TB) *fleet {
	return &fleet{TB: t, binary: shipped, etcd: servertest.StartEtcd(t, "http"), postgres: servertest.StartPostgres(t)}
}

// launch starts three nodes at once.
func (f *fleet) launch(env ...string) *fleet {
	for range 3 {
		f.add(env...)
	}
	f.settle()
	return f
}

func (f *fleet) add(env ...string) *node {
	n := &node{
		fleet: f, api: servertest.FreeAddress(f), address: servertest.FreeAddress(f), rules: filepath.Join(f.TempDir(), "rules.yaml"),
		toEtcd: servertest.StartProxy(f, f.etcd.Address), toStore: servertest.StartProxy(f, f.postgres.Address),
	}
	must(0, os.WriteFile(n.rules, []byte(cmp.Or(f.rules, rules)), 0o600))
	n.env = append([]string{
		"MUSTER_LISTEN=" + n.api, "MUSTER_RULES=" + n.rules, "MUSTER_LOG_FORMAT=text", "MUSTER_NODE=" + n.address, "MUSTER_ETCD=" + n.toEtcd.Address,
		"MUSTER_STORE=postgres://muster@" + n.toStore.Address + "/postgres?sslmode=disable",
	}, env...)
	n.start()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.nodes = append(f.nodes, n)
	return n
}

func (n *node) start() {
	command := exec.Command(n.fleet.binary(), "serve")
	command.Env = n.env
	n.Process = servertest.Start(n.fleet, command, syscall.SIGKILL)
}

// remove ends a node for good.
func (f *fleet) remove(n *node) {
	n.Stop(syscall.SIGKILL)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.nodes = f.others(n)
}

func (f *fleet) anyNode() *node {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.nodes[rand.IntN(len(f.nodes))]
}

func (f *fleet) others(n *node) []*node {
	return slices.DeleteFunc(slices.Clone(f.nodes), func(other *node) bool { return other == n })
}

// settle waits until every node is ready and counts all the others.
func (f *fleet) settle() {
	f.Helper()
	servertest.Await(f, "all nodes are members", func() bool {
		return !slices.ContainsFunc(f.nodes, func(n *node) bool { return !n.ready() || n.metric("muster_cluster_members") != len(f.nodes) })
	})
}

func (f *fleet) regions(via *node) []domain.RegionStats {
	var answer struct{ Queues []domain.QueueStats }
	via.insist("GET", "/v1/queues", "", &answer)
	return answer.Queues[0].Regions
}

// busiest returns the node that owns the most regions, and their names.
func (f *fleet) busiest() (*node, []string) {
	owned := map[string][]string{}
	for _, r := range f.regions(f.nodes[0]) {
		owned[r.Node] = append(owned[r.Node], r.Name)
	}
	n := slices.MaxFunc(f.nodes, func(a, b *node) int { return len(owned[a.address]) - len(owned[b.address]) })
	if len(owned[n.address]) == 0 {
		f.Fatalf("no node owns a region: %v", owned)
	}
	return n, owned[n.address]
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// send returns status 0 if there was no whole answer in time.
func (n *node) send(method, path, body string) (status int, answer []byte) {
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Second)
	defer cancel()
	request := must(http.NewRequestWithContext(ctx, method, "http://"+n.api+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(response.Body); err != nil {
		return 0, nil
	}
	return response.StatusCode, answer
}

func definite(status int) bool { return status != 0 && status != http.StatusServiceUnavailable }

// insist repeats a request until its outcome is known.
func (n *node) insist(method, path, body string, into any) (status int) {
	n.fleet.Helper()
	var answer []byte
	servertest.Await(n.fleet, method+" "+path+" is answered", func() bool {
		status, answer = n.send(method, path, body)
		return definite(status)
	})
	if into != nil {
		must(0, json.Unmarshal(answer, into))
	}
	return status
}

func (n *node) ready() bool {
	status, _ := n.send("GET", "/readyz", "")
	return status == http.StatusOK
}

// metric sums the series that start so.
func (n *node) metric(prefix string) (sum int) {
	_, text := n.send("GET", "/metrics", "")
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, prefix) {
			sum += int(must(strconv.ParseFloat(strings.Fields(line)[1], 64)))
		}
	}
	return sum
}

// stream hands on the data of server-sent events, until either end stops.
func (n *node) stream(ctx context.Context, path string, each func(data []byte)) {
	response, err := client.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+n.api+path, nil)))
	if err != nil {
		return
	}
	defer response.Body.Close()
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		} else if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
			each(data)
		}
	}
}

func ticket(id, player, region string) string {
	return fmt.Sprintf(`{"id":%q,"region":%q,"players":[{"id":%q,"mmr":1500,"latency_ms":30}]}`, id, region, player)
}
