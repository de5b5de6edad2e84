package sqlite

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/muster/muster/actors/store/internal/rows"
)

// A page is one of the database file's.
type page struct {
	number int64 // from 1
	data   []byte
}

func (p *page) fields() []any { return []any{&p.number, &p.data} }

// A layout is what it takes to tell a file's pages apart.
type layout struct {
	pages, freePages, pageSize int64
	hasPointerMaps             bool
}

func readLayout(ctx context.Context, db *database) (file layout, err error) {
	const query = `SELECT page_count, freelist_count, page_size, auto_vacuum > 0
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size, pragma_auto_vacuum`
	err = db.read(ctx, query, nil, func(scan rows.Scan) error {
		return scan(&file.pages, &file.freePages, &file.pageSize, &file.hasPointerMaps)
	})
	return file, err
}

// The first byte of a page of a table or an index.
const (
	interiorIndex = 2
	interiorTable = 5
	leafIndex     = 10
	leafTable     = 13
)

// headerSize is 0 for a page that is not certain to be of a table or an index.
func (file layout) headerSize(p page) int {
	// Overflow and free pages start with another's number, which in a file of over 100 GB can look like a kind.
	if file.isPointerMap(p.number) || int64(binary.BigEndian.Uint32(p.data)) <= 2*file.pages {
		return 0
	}
	switch p.data[0] {
	case interiorIndex, interiorTable:
		return 12
	case leafIndex, leafTable:
		return 8
	}
	return 0
}

// isPointerMap reports whether a page is one of those that come at
// fixed places, and have 5 bytes for each page that follows.
func (file layout) isPointerMap(number int64) bool {
	const lockByte = 1 << 30 // its page is never used
	period := file.pageSize/5 + 1
	pointerMap := (number-firstPage)/period*period + firstPage
	if pointerMap == lockByte/file.pageSize+1 {
		pointerMap++
	}
	return file.hasPointerMaps && number == pointerMap
}

// wipe zeroes the room between a page's list of cells and the cells themselves, and reports whether it held anything.
func (file layout) wipe(p page) bool {
	header := file.headerSize(p)
	if header == 0 {
		return false
	}
	cells := int(binary.BigEndian.Uint16(p.data[3:]))
	start, end := header+2*cells, int(binary.BigEndian.Uint16(p.data[5:]))
	if start > end || end > len(p.data) {
		return false
	}
	spare := p.data[start:end]
	stained := slices.ContainsFunc(spare, func(b byte) bool { return b != 0 })
	clear(spare)
	return stained
}
