package store_test

import (
	"testing"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
)

func TestMemory(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return store.NewMemory(true) })
}
