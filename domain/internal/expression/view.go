package expression

import (
	"encoding/binary"
	"math"
	"unique"

	"github.com/muster/muster/domain/internal/tagged"
)

// A Player is what each and pair see. No type that an expression can reach has a method, since it could call that.
type Player struct {
	ID        string  `expr:"id"`
	Ticket    string  `expr:"ticket"`
	MMR       float64 `expr:"mmr"`
	PartySize int     `expr:"party_size"`
	// Tags are each a string, a []string or a float64.
	Tags map[string]any `expr:"tags"`
}

// seated is what a check sees.
type seated struct {
	ID        string         `expr:"id"`
	Ticket    string         `expr:"ticket"`
	MMR       float64        `expr:"mmr"`
	PartySize int            `expr:"party_size"`
	Tags      map[string]any `expr:"tags"`
	Role      string         `expr:"role"`
	LatencyMS float64        `expr:"latency_ms"`
}

type team struct {
	Name    string    `expr:"name"`
	Players []*seated `expr:"players"`
}

type eachEnv struct {
	Player *Player `expr:"player"`
	Meter  *meter  `expr:"the meter"`
}

type pairEnv struct {
	A     *Player `expr:"a"`
	B     *Player `expr:"b"`
	Meter *meter  `expr:"the meter"`
}

type checkEnv struct {
	Players []*seated `expr:"players"`
	Teams   []*team   `expr:"teams"`
	Meter   *meter    `expr:"the meter"`
}

// A View is as much of a player as one program reads. Players whom it cannot tell apart have the same key.
type View struct {
	hash   uint32
	key    unique.Handle[string]
	player *Player
}

// View returns a player as the program sees them. It asks for the tags that the program names.
func (p *Program) View(whole Player, tag func(name string) any) View {
	seen := &Player{Tags: make(map[string]any, len(p.Tags))}
	if p.Fields&ID != 0 {
		seen.ID = whole.ID
	}
	if p.Fields&Ticket != 0 {
		seen.Ticket = whole.Ticket
	}
	if p.Fields&MMR != 0 {
		seen.MMR = whole.MMR
	}
	if p.Fields&PartySize != 0 {
		seen.PartySize = whole.PartySize
	}
	key := appendTexts(make([]byte, 0, 128), seen.ID, seen.Ticket)
	key = binary.AppendUvarint(key, math.Float64bits(seen.MMR))
	key = binary.AppendUvarint(key, uint64(seen.PartySize))
	for _, use := range p.Tags {
		seen.Tags[use.Name] = tag(use.Name)
		key = appendTag(key, seen.Tags[use.Name])
	}
	word := tagged.WordOf(string(key))
	return View{word.Hash, unique.Make(word.Text), seen}
}

func appendTag(key []byte, tag any) []byte {
	switch value := tag.(type) {
	case string:
		return appendTexts(append(key, 's'), value)
	case []string:
		return appendTexts(append(key, 'l'), value...)
	case float64:
		return binary.AppendUvarint(append(key, 'n'), math.Float64bits(value))
	}
	return append(key, 0)
}

func appendTexts(key []byte, texts ...string) []byte {
	key = binary.AppendUvarint(key, uint64(len(texts)))
	for _, text := range texts {
		key = binary.AppendUvarint(key, uint64(len(text)))
		key = append(key, text...)
	}
	return key
}
