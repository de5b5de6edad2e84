// Package tagged is players' tags as rules compare them, and the measures that the rules take of a group's tags.
// Admission and the search share it, so that a party is refused by the same measure that would keep it from a match.
package tagged

import (
	"cmp"
	"slices"
	"strings"
	"unique"
)

// A Word is a text with its hash, which makes it quick to compare. Use == on it.
type Word struct {
	Hash uint32
	Text string
}

// WordOf hashes a text by FNV-1a, which is the same in every process.
func WordOf(text string) Word {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return Word{hash ^ hash>>16, text}
}

// A Set is some words, each once.
type Set struct {
	Words []Word
	// bits has one for each word, so that most misses need no search.
	bits uint64
}

// SetOf returns the set of some texts.
func SetOf(texts []string) Set {
	var s Set
	for _, text := range texts {
		word := WordOf(text)
		s.Words = append(s.Words, word)
		s.bits |= word.bit()
	}
	slices.SortFunc(s.Words, compareWords)
	s.Words = slices.Compact(s.Words)
	return s
}

func (w Word) bit() uint64 { return 1 << (w.Hash % 64) }

func compareWords(a, b Word) int {
	if a.Hash != b.Hash {
		return cmp.Compare(a.Hash, b.Hash)
	}
	return strings.Compare(a.Text, b.Text)
}

// Has reports whether a word is in the set.
func (s *Set) Has(word Word) bool { return s.bits&word.bit() != 0 && s.search(word) }

func (s *Set) search(word Word) bool {
	const fewWords = 8
	if len(s.Words) <= fewWords {
		return slices.Contains(s.Words, word)
	}
	_, found := slices.BinarySearchFunc(s.Words, word, compareWords)
	return found
}

// Meets reports whether two sets share a word.
func (s *Set) Meets(other *Set) bool {
	return s.bits&other.bits != 0 && slices.ContainsFunc(s.Words, other.Has)
}

// A Name is a tag's, interned so that == on it compares one pointer.
type Name = unique.Handle[string]

// NameOf interns one.
func NameOf(name string) Name { return unique.Make(name) }

// A Tag is one of a player's.
type Tag struct {
	Name Name
	// Key is the same for equal tags.
	Key    Word
	Number float64
	Values Set
	// Listed has the values in the player's order, and Given has them in the player's spelling too.
	Listed, Given []string
}

// NewTag takes a tag's strings as they were given and as they are compared, or its number and that as text.
func NewTag(name string, given, keys []string, number *float64) Tag {
	t := Tag{Name: NameOf(name), Values: SetOf(keys), Listed: keys, Given: given}
	if len(t.Values.Words) == 1 {
		t.Key = t.Values.Words[0]
	} else {
		t.Key = WordOf(strings.Join(slices.Compact(slices.Sorted(slices.Values(keys))), "\x00"))
	}
	if number != nil {
		t.Number, t.Given = *number, keys
	}
	return t
}
