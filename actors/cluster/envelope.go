package cluster

import (
	"bytes"
	"encoding/json"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Questions and answers travel as JSON inside one protobuf type, since a node
// that is sent a type which it does not know crashes. Add fields, left out when
// they are zero; change none.

// A question has a request or a step of a watch.
type question struct {
	// Nonce comes back in the answer. A node's next term uses its futures' names again.
	Nonce   uint64       `json:"nonce"`
	Key     store.Key    `json:"key"`
	Request call.Request `json:"request,omitzero"`
	Watch   *watchStep   `json:"watch,omitempty"`
}

// A watchStep opens a watch, ends it, or else asks for its next changes.
type watchStep struct {
	ID        uint64  `json:"id"`
	Open      bool    `json:"open,omitempty"`
	End       bool    `json:"end,omitempty"`
	MMR       float64 `json:"mmr,omitempty"`
	LatencyMS float64 `json:"latency_ms,omitempty"`
}

type answer struct {
	Nonce uint64 `json:"nonce"`
	// Elsewhere means that nothing was done, as the key is not placed on that node.
	Elsewhere bool                         `json:"elsewhere,omitempty"`
	Reply     call.Reply                   `json:"reply,omitzero"`
	Changes   []domain.NeighbourhoodChange `json:"changes,omitempty"`
}

// seal leaves the JSON that users attach as they wrote it.
func seal[M question | answer](message M) (*wrapperspb.BytesValue, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return wrapperspb.Bytes(text.Bytes()), err
}

// unseal refuses a question with a field from a later release, which would
// otherwise be served in part, or as the empty request. It still reads the nonce.
func unseal[M question | answer](envelope *wrapperspb.BytesValue) (message M, err error) {
	decoder := json.NewDecoder(bytes.NewReader(envelope.GetValue()))
	if _, asks := any(message).(question); asks {
		decoder.DisallowUnknownFields()
	}
	err = decoder.Decode(&message)
	return message, err
}
