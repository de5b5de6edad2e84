//go:build unix && !race

package cluster_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
)

// outage is how long a fault lasts. It is real time, since leases run out in other processes.
const outage = 10 * time.Second

func TestFaults(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, fault := range []struct {
		name  string
		cause func(*load)
	}{
		{"an owner is killed", killOwner},
		{"an owner is paused", pauseOwner},
		{"a node joins", func(l *load) { l.add() }},
		{"a rolling restart", restartAll},
		{"an owner is cut off from etcd", cutFromEtcd},
		{"the writes of an owner arrive late", delayOwner},
		{"etcd is paused", pauseEtcd},
		{"PostgreSQL restarts", restartPostgres},
	} {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			if breaches := endure(newFleet(t), fault.cause); len(breaches) > 0 {
				t.Errorf("%d breaches, first:\n%s", len(breaches), firstFew(breaches))
			}
		})
	}
}

// endure causes a fault under load, waits for the cluster to heal by itself, and audits the whole run.
func endure(f *fleet, fault func(*load)) (breaches []string) {
	l := f.launch().startLoad()
	fault(l)
	f.settle()
	l.awaitMatches(time.Now())
	l.drain()
	return l.audit()
}

func firstFew(breaches []string) string { return strings.Join(breaches[:min(5, len(breaches))], "\n") }

// without has every region match while a node is away, for the length of an outage at least.
func (l *load) without(n *node) {
	l.Helper()
	over := time.After(outage)
	servertest.Await(l, "the others evict the node", func() bool { return l.others(n)[0].metric("muster_cluster_members") == 2 })
	l.awaitMatches(time.Now())
	<-over
}

func (n *node) awaitUnready() {
	n.fleet.Helper()
	servertest.Await(n.fleet, "the node fails /readyz", func() bool { return !n.ready() })
}

func killOwner(l *load) {
	owner, _ := l.busiest()
	owner.Stop(syscall.SIGKILL)
	l.awaitMatches(time.Now())
	owner.start()
}

func pauseOwner(l *load) {
	owner, _ := l.busiest()
	owner.Signal(syscall.SIGSTOP)
	l.without(owner)
	owner.Signal(syscall.SIGCONT)
	servertest.Await(l, "the node rejoins", func() bool { return owner.metric("muster_cluster_rejoins_total") > 0 })
}

func restartAll(l *load) {
	for _, n := range l.nodes {
		if code := n.Stop(syscall.SIGTERM); code != 0 {
			l.Errorf("a node stopped with exit code %d", code)
		}
		n.start()
		l.settle()
	}
}

func cutFromEtcd(l *load) {
	owner, _ := l.busiest()
	defer owner.toEtcd.Cut()()
	owner.awaitUnready()
	l.without(owner)
	if owned := owner.metric("muster_region_owned"); owned > 0 {
		l.Errorf("an evicted node still runs %d regions", owned)
	}
}

// delayOwner lets a ticket that an owner has taken reach the store after its regions have moved on.
func delayOwner(l *load) {
	l.resting.Store(true)
	time.Sleep(2 * time.Second) // so that the ticket has its commit to itself, which no conflict of another's then stops
	var owner *node
	var heal func()
	servertest.Await(l, "an owner commits the ticket", func() bool {
		var owned []string
		owner, owned = l.busiest()
		id := fmt.Sprint("late", time.Now().UnixNano())
		name := "Player " + id // which no read sends to the store
		body := strings.Replace(ticket(id, id, owned[0]), `"mmr"`, fmt.Sprintf(`"name":%q,"mmr"`, name), 1)
		heal = owner.toStore.CutAt(name, func() { l.record(owner, request{method: "POST", player: id, ticket: id}, "/v1/tickets", body) })
		return heal != nil
	})
	defer heal()
	defer owner.toEtcd.Cut()()
	l.resting.Store(false)
	l.without(owner)
	l.remove(owner) // or it would load its regions again, with whatever has landed
}

func pauseEtcd(l *load) {
	over := time.After(outage)
	l.etcd.Signal(syscall.SIGSTOP)
	l.nodes[0].awaitUnready()
	<-over
	l.etcd.Signal(syscall.SIGCONT)
}

func restartPostgres(l *load) {
	l.postgres.Crash()
	l.nodes[0].awaitUnready()
	time.Sleep(2 * time.Second)
	l.postgres.Start()
}

// unfenced builds muster with one line changed, so that commits carry no epochs.
func unfenced() string {
	source := must(filepath.Abs("../store/internal/rows/writes.go"))
	before, after, found := bytes.Cut(must(os.ReadFile(source)), []byte("range b.Fences"))
	if !found {
		panic(source + " no longer passes fences on as this test expects")
	}
	changed, overlay := filepath.Join(builds, "writes.go"), filepath.Join(builds, "overlay.json")
	must(0, os.WriteFile(changed, bytes.Join([][]byte{before, after}, []byte("range b.Fences[:0]")), 0o600))
	must(0, os.WriteFile(overlay, must(json.Marshal(map[string]map[string]string{"Replace": {source: changed}})), 0o600))
	return build("muster-unfenced", "-overlay", overlay)
}

func TestTheAuditFailsWithoutFencing(t *testing.T) {
	slow(t)
	t.Parallel()
	servertest.Need(t, "etcd", "initdb", "postgres")
	binary := sync.OnceValue(unfenced)
	// The region may happen to load again after the late commit, and then no harm is done.
	for range 3 {
		f := newFleet(t)
		f.binary = binary
		if breaches := endure(f, delayOwner); len(breaches) > 0 {
			t.Logf("as expected, %d breaches, first:\n%s", len(breaches), firstFew(breaches))
			return
		}
	}
	t.Error("the audit passed a build without fencing")
}

// BenchmarkFailover times how long after an owner's end every region has formed a new match, under load.
func BenchmarkFailover(b *testing.B) {
	for name, signal := range map[string]syscall.Signal{"kill": syscall.SIGKILL, "stop": syscall.SIGTERM} {
		b.Run(name, func(b *testing.B) {
			l := newFleet(b).launch().startLoad()
			var total, worst time.Duration
			for b.Loop() {
				owner, _ := l.busiest()
				signalled := time.Now()
				owner.Stop(signal)
				took := l.awaitMatches(time.Now()).Sub(signalled)
				total, worst = total+took, max(worst, took)
				owner.start()
				l.settle()
				l.awaitMatches(time.Now())
			}
			if l.drain(); len(l.audit()) > 0 {
				b.Fatal(firstFew(l.audit()))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()/float64(b.N), "mean-s")
			b.ReportMetric(worst.Seconds(), "worst-s")
		})
	}
}
