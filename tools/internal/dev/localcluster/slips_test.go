//go:build unix && cluster

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// refuses starts a node with one slip, and checks that it does not start, and says why.
func (f *fleet) refuses(n *node, flag, value, env, want string) {
	f.Helper()
	slip := n.process
	slip.log = filepath.Join(f.TempDir(), "log")
	slip.args = slices.Clone(n.args)
	if i := slices.Index(slip.args, flag); flag != "" {
		slip.args[i+1] = value
	}
	slip.env = append(slices.Clone(n.env), env)
	var err error
	f.while(func() error {
		err = slip.start()
		slip.stop(syscall.SIGKILL)
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), want) {
		f.Errorf("with %s %s %s the start gave %v, and should name %q", flag, value, env, err, want)
	}
}

// command runs "cluster" with the fleet's NATS and database.
func (f *fleet) command(args ...string) (said string, ok bool) {
	args = append([]string{"cluster"}, args...)
	f.while(func() error {
		out, err := exec.Command(program("drift"), append(args, "--nats", f.natsURL, "--database", f.database)...).CombinedOutput()
		said = string(out)
		ok = err == nil
		return nil
	})
	return said, ok
}

func (f *fleet) sql(statement string) {
	db, err := pgx.Connect(f.Context(), f.database)
	f.must(err)
	defer db.Close(f.Context())
	_, err = db.Exec(f.Context(), statement)
	f.must(err)
}

func (f *fleet) otherDatabase() string {
	f.sql("CREATE DATABASE other")
	return strings.Replace(f.database, "/postgres?", "/other?", 1)
}

func (f *fleet) otherNATS(config string) *broker {
	b, err := newBroker(program("nats-server"), filepath.Join(f.dir, "other"), 1, config)
	f.must(err)
	f.Cleanup(func() { b.stop(syscall.SIGKILL) })
	f.while(b.start)
	return b
}

func (f *fleet) stop(n *node, signal syscall.Signal) {
	f.while(func() error {
		n.stop(signal)
		return nil
	})
}

func TestNodeWithOtherSettingsOrAnotherDatabaseOrNATSIsRefusedAndLosesNothing(t *testing.T) {
	t.Parallel()
	f := newFleetOn(t, 3)
	n := f.add()
	f.open(2, "50m")
	database, empty := f.otherDatabase(), f.otherNATS("")
	f.refuses(f.newNode(program("drift")), "--database", database, "", "belongs with database")
	f.refuses(f.newNode(program("drift")), "--nats", "", "", "give --nats")
	f.stop(n, syscall.SIGTERM)
	f.refuses(n, "", "", "TICKHOLD_JOURNAL_KEEP=8s", "journal.keep is 8s here and")
	f.refuses(n, "", "", "TICKHOLD_CLUSTER_REPLICAS=1", "cluster.replicas is 1 here and 3 in the cluster")
	f.refuses(n, "", "", "TICKHOLD_CLUSTER_LEASE=9s", "cluster.lease is 9s here and 4s in the cluster")
	f.refuses(n, "--nats", empty.url, "", "lacks that cluster's data")
	f.refuses(n, "--nats", "", "", "give --nats")
	f.while(n.start)
	f.await("the players are back", 20*time.Second, f.moved(1))

	for want, args := range map[string][]string{
		"could erase the live match": {"set", "--keep", "8s"}, "cluster.replicas": {"set", "--replicas", "9"}, "2 live matches": {"leave"},
	} {
		if said, ok := f.command(args...); ok || !strings.Contains(said, want) {
			t.Errorf("%v says %s", args, said)
		}
	}
	if said, _ := f.command("set", "--keep", "48h", "--lease", "3s"); !strings.HasSuffix(said, "48h0m0s\ncluster:\n  replicas: 3\n  lease: 3s\n") {
		t.Errorf("the change says %s", said)
	}
	if config := f.stream("tickhold1_journals").CachedInfo().Config; config.MaxAge != 48*time.Hour || config.Replicas != 3 {
		t.Errorf("the stream has %+v", config)
	}
	f.grow("TICKHOLD_JOURNAL_KEEP=48h", "TICKHOLD_CLUSTER_LEASE=3s")
	f.stop(n, syscall.SIGTERM)
	f.await("the players follow", 20*time.Second, f.moved(2))
	f.checkEvents()
}

func TestSingleServerKeepsItsMatchesThroughAStartWithNATS(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	n := f.newNode(program("drift"))
	n.args[slices.Index(n.args, "--nats")+1] = ""
	f.must(n.start())
	f.open(1, "5s")
	f.stop(n, syscall.SIGTERM)
	f.refuses(n, "--nats", f.natsURL, "", "live matches of a single server")
	f.while(n.start)
	f.finish()
	f.audit(n)

	f.stop(n, syscall.SIGTERM)
	f.stop(f.grow(), syscall.SIGTERM)
	f.refuses(n, "", "", "", "cluster leave")
	if said, ok := f.command("leave"); !ok {
		t.Fatal(said)
	}
	f.while(n.start)
}

func TestMatchesGoOnFromTheDisksAfterNATSHasLostItsData(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	running, stopped := f.add("TICKHOLD_LIMITS_ROOMS=1"), f.add("TICKHOLD_LIMITS_ROOMS=1")
	f.open(2, "12s")
	f.stop(stopped, syscall.SIGKILL)
	f.nats.stop(syscall.SIGKILL)
	f.must(os.RemoveAll(f.nats.servers[0].store))
	f.while(f.nats.start)
	f.refuses(stopped, "", "", "", "cluster reset")
	if said, ok := f.command("reset"); !ok {
		t.Fatal(said)
	}
	f.while(stopped.start)
	f.finish()
	f.audit(running)
}
