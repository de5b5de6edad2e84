package call

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/muster/muster/domain"
)

// A Message is any [Request].
type Message interface {
	readReply(text []byte) (Reply, error)
}

// A Reply is the value that answers a [Message], of the type that it [Returns].
type Reply any

// A Request is a message that an R answers.
type Request[R any] interface {
	Message
	returns(R)
}

// Returns makes the struct that embeds it a [Request].
type Returns[R any] struct{}

func (Returns[R]) returns(R) {}

// readReply passes over fields from a later release.
func (Returns[R]) readReply(text []byte) (Reply, error) {
	var reply R
	err := json.Unmarshal(text, &reply)
	return reply, err
}

// Done is the reply that has nothing to say.
type Done struct{}

// Wake only makes sure that an owner runs.
type Wake struct {
	Returns[Done]
	Resumes
}

// Resumes marks a message that is about records which are stored already. So that none
// of those is stranded, it starts its region even where the queue has as many as it may.
type Resumes struct{}

func (Resumes) resumes() {}

// IsResuming reports whether a message embeds [Resumes].
func IsResuming(m Message) bool {
	_, resumes := m.(interface{ resumes() })
	return resumes
}

func init() { Register[*Wake]("wake") }

// A Brief message is not worth waiting out a node's failure for.
type Brief interface{ Timeout() time.Duration }

// A Doubter is a message whose refusal may not be the last word, while an earlier try of it can still take effect.
type Doubter interface {
	Doubts(refusal domain.Code) bool
}

var (
	names = map[reflect.Type]string{}
	types = map[string]reflect.Type{}
)

// Register lets a type of message travel between nodes, under a name that never changes. It is for init functions.
func Register[M Message](name string) {
	if types[name] != nil {
		panic("two messages are called " + name)
	}
	names[reflect.TypeFor[M]()] = name
	types[name] = reflect.TypeFor[M]().Elem()
}

// NameOf returns a message's registered name.
func NameOf(m Message) string { return names[reflect.TypeOf(m)] }

// Read decodes a message. It refuses a name or a field from a later release, which would otherwise be served in part.
func Read(name string, text []byte) (Message, error) {
	if types[name] == nil {
		return nil, fmt.Errorf("unknown message %q", name)
	}
	m := reflect.New(types[name]).Interface().(Message)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return m, decoder.Decode(m)
}

// ReadReply decodes the reply to a message.
func ReadReply(m Message, text []byte) (Reply, error) { return m.readReply(text) }
