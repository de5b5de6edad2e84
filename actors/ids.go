package actors

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"sync/atomic"
	"time"
)

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz")

// ids makes ids that never repeat across restarts or nodes. They sort by time,
// which keeps the store's writes in key order.
type ids struct {
	engine [5]byte
	count  atomic.Uint32
}

func newIDs() *ids {
	g := new(ids)
	_, _ = rand.Read(g.engine[:]) // never fails
	return g
}

func (g *ids) next(kind byte) string {
	var raw [15]byte
	binary.BigEndian.PutUint64(raw[:], uint64(time.Now().UnixMilli())<<16)
	copy(raw[6:], g.engine[:])
	binary.BigEndian.PutUint32(raw[11:], g.count.Add(1))
	return string(idEncoding.AppendEncode(append(make([]byte, 0, 26), kind, '_'), raw[:]))
}
