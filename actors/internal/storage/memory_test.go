package storage_test

import (
	"testing"

	"github.com/muster/muster/actors/internal/storage"
	"github.com/muster/muster/actors/internal/storage/storagetest"
)

func TestMemory(t *testing.T) {
	storagetest.Run(t, func(*testing.T) storage.Store { return storage.NewMemory(true) })
}
