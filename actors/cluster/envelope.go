package cluster

import (
	"bytes"
	"encoding/json"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Questions and answers travel as JSON inside one protobuf type, since a node
// that is sent a type which it does not know crashes. Add fields, left out when
// they are zero; change none.

// A question has a message or a step of a watch.
type question struct {
	// Nonce comes back in the answer. A node's next term uses its futures' names again.
	Nonce   uint64          `json:"nonce"`
	Key     store.Key       `json:"key"`
	Message string          `json:"message,omitempty"` // its registered name
	Body    json.RawMessage `json:"body,omitempty"`
	Watch   *watchStep      `json:"watch,omitempty"`
}

// A watchStep opens a watch, ends it, or else asks for its next changes.
type watchStep struct {
	ID   uint64           `json:"id"`
	Open bool             `json:"open,omitempty"`
	End  bool             `json:"end,omitempty"`
	Near domain.WaitQuery `json:"near,omitzero"`
}

type answer struct {
	Nonce uint64 `json:"nonce"`
	// Elsewhere means that nothing was done, as the key is not placed on that node.
	Elsewhere bool                         `json:"elsewhere,omitempty"`
	Reply     json.RawMessage              `json:"reply,omitempty"`
	Err       *domain.Error                `json:"err,omitempty"`
	Changes   []domain.NeighbourhoodChange `json:"changes,omitempty"`
}

// encode leaves the JSON that users attach as they wrote it.
func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

func seal[M question | answer](message M) (*wrapperspb.BytesValue, error) {
	text, err := encode(message)
	return wrapperspb.Bytes(text), err
}

// unseal refuses a question with a field from a later release, which would
// otherwise be served in part. It still reads the nonce.
func unseal[M question | answer](envelope *wrapperspb.BytesValue) (message M, err error) {
	decoder := json.NewDecoder(bytes.NewReader(envelope.GetValue()))
	if _, asks := any(message).(question); asks {
		decoder.DisallowUnknownFields()
	}
	err = decoder.Decode(&message)
	return message, err
}
