package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/server/internal/node"
	"github.com/tickhold/tickhold/server/internal/store"
)

// Claim is the name under which the database keeps the id of its cluster.
const Claim = "cluster"

const (
	charterKey = "charter"
	wayOn      = `check --nats and --database. If NATS's data is lost for good, run "tickhold cluster reset"`
)

// charter says which cluster the data in NATS is of. The fleet's other settings are those of the stream itself.
type charter struct {
	ID       string        `json:"id"`
	Database string        `json:"database"`
	Lease    time.Duration `json:"lease"`

	revision uint64
}

// readCharter gives one without an ID if there is none.
func (c *Cluster) readCharter(ctx context.Context) (ch charter, err error) {
	if _, err := c.js.KeyValue(ctx, fleetBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		return ch, nil
	} else if err != nil {
		return ch, fault(err)
	}
	m, err := c.reader.GetLastMsg("KV_"+fleetBucket, "$KV."+fleetBucket+"."+charterKey, nats.Context(ctx))
	if errors.Is(err, nats.ErrMsgNotFound) {
		return ch, nil
	} else if err != nil {
		return ch, fault(err)
	}
	ch.revision = m.Sequence
	return ch, fault(json.Unmarshal(m.Data, &ch))
}

func (c *Cluster) writeCharter(ctx context.Context, ch charter) error {
	bucket, err := c.bucket(ctx, fleetBucket)
	if err == nil {
		data, _ := json.Marshal(ch) // it holds only text and a whole number
		_, err = bucket.Update(ctx, charterKey, data, ch.revision)
	}
	return err
}

func fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("NATS: %w; it must run with JetStream on, and on as many servers as cluster.replicas", err)
}

// inspect refuses a NATS and a database that are not each other's. It changes neither.
func (c *Cluster) inspect(ctx context.Context) (charter, error) {
	// The database is read first, since it is written last by a node that founds the cluster meanwhile.
	known, err := c.Store.Claimed(ctx, Claim)
	if err != nil {
		return charter{}, err
	}
	ch, err := c.survey(ctx)
	switch {
	case err != nil:
		return ch, err
	case known != "" && (ch.ID == "" || c.stream == nil):
		return ch, fmt.Errorf("the database belongs with cluster %s, and this NATS lacks that cluster's data; %s", known, wayOn)
	case known != "" && known != ch.ID:
		return ch, fmt.Errorf("the database belongs with cluster %s, and this NATS has cluster %s; %s", known, ch.ID, wayOn)
	case ch.ID == "":
		return ch, c.checkMatchesAreListed(ctx)
	}
	return ch, nil
}

// survey opens the stream if there is one, and refuses a NATS whose data goes with another database.
func (c *Cluster) survey(ctx context.Context) (charter, error) {
	ch, err := c.readCharter(ctx)
	if err != nil {
		return ch, err
	}
	if ch.ID != "" && ch.Database != c.Store.ID() {
		return ch, fmt.Errorf("the cluster in this NATS belongs with database %s, and this is database %s; check --database and --nats",
			ch.Database, c.Store.ID())
	}
	stream, err := c.js.Stream(ctx, journalsStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return ch, nil
	} else if err != nil {
		return ch, fault(err)
	}
	c.stream = stream
	if ch.ID == "" {
		err = c.checkJournalsAreKnown(ctx)
	}
	return ch, err
}

// checkJournalsAreKnown is for data that has no charter yet. Some of its journals must be of the database's matches.
func (c *Cluster) checkJournalsAreKnown(ctx context.Context) error {
	info, err := c.stream.Info(ctx, jetstream.WithSubjectFilter(journalSubject+"*"))
	if err != nil || len(info.State.Subjects) == 0 {
		return fault(err)
	}
	const sample = 100
	asked := 0
	for subject := range info.State.Subjects {
		if _, err := c.Store.Room(ctx, roomOf(subject)); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		asked++
		if asked == sample {
			break
		}
	}
	return errors.New("this NATS has journals of matches that the database does not know; check --database and --nats")
}

// checkMatchesAreListed is for a database that names no cluster yet. Some of its live matches must be in the directory.
func (c *Cluster) checkMatchesAreListed(ctx context.Context) error {
	live, err := LiveMatches(ctx, c.Store)
	if err != nil || len(live) == 0 {
		return err
	}
	for i := 0; i < len(live) && c.stream != nil; i++ {
		if _, err := c.lookup(live[i]); !errors.Is(err, engine.ErrNoRoom) {
			return err
		}
	}
	return fmt.Errorf("this NATS has none of the database's %d live matches; %s", len(live), wayOn)
}

// LiveMatches lists those that a database has in a cluster.
func LiveMatches(ctx context.Context, db *store.Store) (live []string, err error) {
	hosted, err := db.Hosted(ctx)
	for _, r := range hosted {
		if r.Live && r.Node == node.Anywhere {
			live = append(live, r.ID)
		}
	}
	return live, err
}

// found makes what NATS lacks, changes nothing that it has, and tells it and the database of each other.
func (c *Cluster) found(ctx context.Context, ch charter) (_ charter, err error) {
	if c.stream == nil {
		config := jetstream.StreamConfig{Name: journalsStream, Subjects: []string{journalSubject + "*"}, MaxAge: c.Keep, Replicas: c.Replicas}
		c.stream, err = oncePeersAreUp(c, func() (jetstream.Stream, error) { return c.js.CreateStream(ctx, config) })
		if err != nil {
			return ch, fault(err)
		}
	}
	if err := c.makeSpace(); err != nil {
		c.Log.Warn("space in NATS cannot be checked or made", zap.Error(err))
	}
	if c.nodes, err = c.bucket(ctx, nodesBucket); err != nil {
		return ch, fault(err)
	}
	if c.rooms, err = c.bucket(ctx, roomsBucket); err != nil {
		return ch, fault(err)
	}
	if ch.ID == "" {
		if ch, err = c.grantCharter(ctx); err != nil {
			return ch, err
		}
	}
	known, err := c.Store.Claim(ctx, Claim, ch.ID)
	if err == nil && known != ch.ID {
		err = fmt.Errorf("the database has just been paired with cluster %s, and this NATS has cluster %s; check --nats", known, ch.ID)
	}
	return ch, err
}

// grantCharter gives the charter in force, which is another node's if that was quicker.
func (c *Cluster) grantCharter(ctx context.Context) (charter, error) {
	errWrite := c.writeCharter(ctx, charter{ID: strings.ToLower(rand.Text()[:10]), Database: c.Store.ID(), Lease: c.Lease})
	for {
		ch, err := c.survey(ctx)
		if err != nil || ch.ID != "" {
			return ch, err
		}
		if !isConflict(errWrite) || !c.sleep(retrySoon) {
			return ch, fault(cmp.Or(errWrite, errors.New("the cluster's id was not kept")))
		}
	}
}

// bucket opens one, and makes it first if it is missing.
func (c *Cluster) bucket(ctx context.Context, name string) (jetstream.KeyValue, error) {
	bucket, err := c.js.KeyValue(ctx, name)
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return bucket, err
	}
	config := jetstream.KeyValueConfig{Bucket: name, Replicas: c.stream.CachedInfo().Config.Replicas}
	if name == nodesBucket {
		config.TTL = time.Minute
	}
	return oncePeersAreUp(c, func() (jetstream.KeyValue, error) { return c.js.CreateKeyValue(ctx, config) })
}

const (
	// NATS servers that were started together refuse with noPeers until they have heard of each other.
	noPeers      = 10005
	peerPatience = 8 * time.Second
)

func oncePeersAreUp[T any](c *Cluster, create func() (T, error)) (T, error) {
	for until := time.Now().Add(peerPatience); ; {
		made, err := create()
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		if !refused || refusal.ErrorCode != noPeers || time.Now().After(until) || !c.sleep(retryEvery) {
			return made, err
		}
	}
}
