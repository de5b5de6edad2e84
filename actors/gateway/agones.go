package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/muster/muster/domain"
)

const (
	matchLabel       = "muster/match"
	rosterAnnotation = "muster/roster"
	// maxRosterBytes leaves a game server's other annotations some of the 256 KiB that Kubernetes allows them all.
	maxRosterBytes = 240 << 10
)

// AgonesPlacer allocates game servers through the Agones allocators that a YAML
// file lists. The connection is {"name", "address", "ports": [{"name", "port"}]}.
func AgonesPlacer(path string, log *slog.Logger) (Placer, error) {
	allocators, err := readAgones(path, log)
	if err != nil {
		return nil, err
	}
	return allocators.place, nil
}

type agones []allocatorClient

type allocatorClient struct {
	allocator
	client *http.Client
}

// These are the parts of Agones's AllocationRequest that Muster sends.
type (
	allocationRequest struct {
		Namespace string           `json:"namespace"`
		Selectors []serverSelector `json:"gameServerSelectors"`
		Metadata  serverMetadata   `json:"metadata"`
	}
	serverSelector struct {
		Labels map[string]string `json:"matchLabels,omitempty"`
		State  string            `json:"gameServerState"`
	}
	serverMetadata struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	}
)

type gameServer struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Ports   []struct {
		Name string `json:"name"`
		Port int    `json:"port"`
	} `json:"ports"`
}

func (all agones) place(ctx context.Context, p domain.Placement) (domain.Server, error) {
	for _, a := range all {
		if a.serves(p.Match) {
			return a.allocate(ctx, p)
		}
	}
	return domain.Server{}, fmt.Errorf("the Agones file has no allocator for queue %q, region %q and site %q", p.Match.Queue, p.Match.Region, p.Match.Site)
}

func (a allocatorClient) allocate(ctx context.Context, p domain.Placement) (server domain.Server, err error) {
	body, err := a.request(p)
	if err != nil {
		return server, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(a.Endpoint, "/")+"/gameserverallocation", bytes.NewReader(body))
	if err != nil {
		return server, err
	}
	answer, err := exchange(a.client, request)
	if err != nil {
		return server, fmt.Errorf("asking Agones: %w", err)
	}
	var allocated struct {
		gameServer
		GameServerName, Message string
	}
	if unread := json.Unmarshal(answer.body, &allocated); !answer.succeeded() {
		return server, answer.failure("the Agones allocator answered %d %.*q", answer.status, maxQuoted, allocated.Message)
	} else if unread != nil || allocated.Address == "" {
		return server, answer.failure("the Agones allocator answered %d with no address", answer.status)
	}
	allocated.Name = allocated.GameServerName
	server.Connection, err = json.Marshal(allocated.gameServer)
	return server, err
}

// request asks first for the server that has the match's label already. That
// stands in for the idempotency key which Agones lacks, and takes joiners' roster to their server.
func (a allocator) request(p domain.Placement) ([]byte, error) {
	label := map[string]string{matchLabel: p.Match.ID}
	selectors := []serverSelector{{label, "ALLOCATED"}}
	if len(p.Joining) == 0 {
		for _, labels := range a.Selectors {
			selectors = append(selectors, serverSelector{labels, "READY"})
		}
		if len(a.Selectors) == 0 {
			selectors = append(selectors, serverSelector{State: "READY"})
		}
	}
	players, err := annotation(p)
	if err != nil {
		return nil, err
	}
	return json.Marshal(allocationRequest{cmp.Or(a.Namespace, "default"), selectors, serverMetadata{label, map[string]string{rosterAnnotation: players}}})
}

// annotation is the roster. If that is too large, its seats have only who sits where.
func annotation(p domain.Placement) (string, error) {
	text, err := json.Marshal(roster{p.Match, p.Joining})
	if len(text) <= maxRosterBytes {
		return string(text), err
	}
	m := p.Match
	m.Teams = each(m.Teams, func(team domain.Team) domain.Team {
		team.Left, team.Players = nil, each(team.Players, func(s domain.Seat) domain.Seat {
			return domain.Seat{ID: s.ID, Ticket: s.Ticket, Role: s.Role, Fit: s.Fit, MMR: s.MMR, LatencyMS: s.LatencyMS, WaitS: s.WaitS, JoinedAt: s.JoinedAt}
		})
		return team
	})
	text, err = json.Marshal(struct {
		roster
		Trimmed bool `json:"trimmed"`
	}{roster{m, p.Joining}, true})
	return string(text), err
}
