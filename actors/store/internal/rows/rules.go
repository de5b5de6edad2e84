package rows

import (
	"context"
	"time"

	"github.com/muster/muster/domain"
)

// Rules are a [store.Rules], with the [Micros] of their commit. Versions up to Expired are deleted with them.
type Rules struct {
	Version int
	Text    []byte
	Given   string
	At      int64
	Expired int
}

func (s *Store) RulesVersions(ctx context.Context) (versions []domain.RulesVersion, err error) {
	const query = "SELECT version, at FROM rules_versions ORDER BY version DESC"
	err = brief{s}.Query(ctx, query, nil, func(scan Scan) error {
		var v domain.RulesVersion
		var at int64
		err := scan(&v.Version, &at)
		if at != 0 {
			v.At = time.UnixMicro(at).UTC()
		}
		versions = append(versions, v)
		return err
	})
	return versions, err
}

func (s *Store) RulesText(ctx context.Context, version int) ([]byte, error) {
	found, err := Collect(ctx, brief{s}, Column[[]byte], "SELECT text FROM rules_versions WHERE version = $1", version)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}
