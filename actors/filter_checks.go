package actors

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// These check the fields that lists and reports are filtered by. A field that is left out passes.

func checkLimit(limit int) error {
	if limit < 0 || limit > maxPage {
		return domain.ErrInvalid.Errorf("%d is not from 1 to %d", limit, maxPage).In("limit")
	}
	return nil
}

func checkWord[S ~string](field string, word S, known []S) error {
	if word == "" || slices.Contains(known, word) {
		return nil
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return domain.ErrInvalid.Errorf("%.40q is not one of %s", word, strings.Join(names, ", ")).In(field)
}

func checkSpan(since, until time.Time) error {
	if !until.IsZero() && until.Before(since) {
		return domain.ErrInvalid.Errorf("%s is before since", until.Format(time.RFC3339)).In("until")
	}
	return nil
}

func checkKey(key store.Key) error {
	return cmp.Or(checkGivenID("queue", key.Queue), checkGivenID("region", key.Region))
}

func checkGivenID(field, id string) error {
	if id == "" {
		return nil
	}
	return domain.CheckID(field, id)
}
