//go:build unix

package servertest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server that trusts the user "muster".
type Postgres struct {
	Address string

	t         testing.TB
	dir       string
	owner     *syscall.Credential
	process   *Process
	databases atomic.Int32
}

// StartPostgres starts a server in a new folder. Under root it runs as nobody, since it refuses root.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	Need(t, "initdb", "postgres")
	return startIn(t, "initdb", "-U", "muster", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
}

// StartStandby starts a copy of the server that follows it through an address, and that its commits wait for.
func (p *Postgres) StartStandby(through string) *Postgres {
	p.t.Helper()
	Need(p.t, "pg_basebackup")
	primary := "postgres://muster@" + through + "/postgres?sslmode=disable"
	standby := startIn(p.t, "pg_basebackup", "-d", primary, "-R", "--checkpoint=fast", "--no-sync")
	for _, statement := range []string{"ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()"} {
		if err := Exec(p.URL("postgres"), statement); err != nil {
			p.t.Fatal(err)
		}
	}
	Await(p.t, "the standby is synchronous", func() bool {
		return Exec(p.URL("postgres"), "SELECT 1 / count(*) FROM pg_stat_replication WHERE sync_state = 'sync'") == nil
	})
	return standby
}

// startIn starts a server in a folder that a program fills.
func startIn(t testing.TB, program string, args ...string) *Postgres {
	t.Helper()
	dir, err := os.MkdirTemp("", "muster-postgres-") // nobody cannot enter a test's own folders
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	p := &Postgres{Address: FreeAddress(t), t: t, dir: dir}
	if os.Geteuid() == 0 {
		p.owner, err = giveToNobody(dir)
		if err != nil {
			t.Fatal(err)
		}
	}
	if out, err := p.command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	p.Start()
	return p
}

func giveToNobody(dir string) (*syscall.Credential, error) {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := cmp.Or(uidErr, gidErr); err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, os.Chown(dir, uid, gid)
}

func (p *Postgres) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, append([]string{"-D", p.dir}, args...)...)
	command.Dir = p.dir
	command.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	return command
}

// Start starts a server that was stopped, and waits for it.
func (p *Postgres) Start() {
	p.t.Helper()
	host, port, _ := net.SplitHostPort(p.Address)
	// No test crashes the machine, so only a benchmark has a reason to wait for the disk.
	_, timed := p.t.(*testing.B)
	command := p.command("postgres", "-h", host, "-p", port, "-k", "", "-c", fmt.Sprint("fsync=", timed))
	p.process = Start(p.t, command, syscall.SIGQUIT)
	Await(p.t, "PostgreSQL answers", func() bool { return Exec(p.URL("postgres"), "SELECT") == nil })
}

// Crash stops the server without a checkpoint, so that its next start is a recovery.
func (p *Postgres) Crash() { p.process.Stop(syscall.SIGQUIT) }

// URL returns that of a database.
func (p *Postgres) URL(database string) string {
	return fmt.Sprintf("postgres://muster@%s/%s?sslmode=disable", p.Address, database)
}

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", p.databases.Add(1))
	if err := Exec(p.URL("postgres"), "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	return p.URL(name)
}

// Exec runs statements on a connection of their own.
func Exec(url, statements string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statements)
	return err
}

// CPU returns the processor time that the server has used, as Linux counts it. Elsewhere it is 0.
func (p *Postgres) CPU() (used time.Duration) {
	const tick = 10 * time.Millisecond
	server := strconv.Itoa(p.process.command.Process.Pid)
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is sound
	for _, file := range files {
		text, _ := os.ReadFile(file) // the process may have ended
		id, rest, _ := strings.Cut(string(text), " (postgres) ")
		if fields := strings.Fields(rest); len(fields) > 14 && (id == server || fields[1] == server) {
			for _, field := range fields[11:15] { // its own and its ended children's, in user and kernel mode
				ticks, _ := strconv.Atoi(field)
				used += time.Duration(ticks) * tick
			}
		}
	}
	return used
}
