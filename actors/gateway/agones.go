package gateway

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"github.com/muster/muster/domain"
)

const (
	matchLabel       = "muster/match"
	rosterAnnotation = "muster/roster"
	// tryLabel begins the key of a label that only one request sets. It tells the server whose answer
	// came through from strays with the same matchLabel. A value could be overwritten by a late request.
	tryLabel = "muster/try-"
	// maxRosterBytes leaves a game server's other annotations some of the 256 KiB that Kubernetes allows them all.
	maxRosterBytes = 240 << 10
)

// AgonesPlacer allocates game servers through the Agones allocators that a YAML
// file lists. The connection is {"name", "address", "addresses": [{"type", "address"}], "ports": [{"name", "port"}]}.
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
	Name      string `json:"name"`
	Address   string `json:"address"`
	Addresses []struct {
		Type    string `json:"type"`
		Address string `json:"address"`
	} `json:"addresses,omitempty"`
	Ports []struct {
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
	return domain.Server{}, fmt.Errorf("the Agones file has no allocator for queue %q, region %q and site %q",
		p.Match.Queue, p.Match.Region, p.Match.Site)
}

func (a allocatorClient) allocate(ctx context.Context, p domain.Placement) (server domain.Server, err error) {
	joining := len(p.Joining) > 0
	server.Handle = p.Handle
	if !joining {
		server.Handle = tryLabel + strings.ToLower(rand.Text())
	}
	body, err := a.request(p, server.Handle)
	if err != nil {
		return server, err
	}
	url := strings.TrimSuffix(a.Endpoint, "/") + "/gameserverallocation"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return server, err
	}
	answer, err := exchange(a.client, request)
	if err != nil {
		return server, fmt.Errorf("asking Agones: %w", err)
	}
	allocated, failure := readAllocation(answer)
	if failure != nil {
		failure.Final = joining && answer.status == http.StatusTooManyRequests // their one server is gone
		return server, failure
	}
	if joining && !allocated.hosts(p.Match) { // only a match without a handle can be offered a stray
		failure = answer.failure("the Agones allocator offered %.*q, not the match's server", maxQuoted, allocated.Name)
		failure.Final = true
		return server, failure
	}
	server.Connection, err = json.Marshal(allocated)
	return server, err
}

func readAllocation(answer callAnswer) (gameServer, *domain.PlacementError) {
	var body struct {
		gameServer
		GameServerName, Message string
	}
	unread := json.Unmarshal(answer.body, &body)
	switch {
	case !answer.succeeded():
		failure := answer.failure("the Agones allocator answered %d %.*q", answer.status, maxQuoted, body.Message)
		return gameServer{}, failure
	case unread != nil || body.Address == "":
		return gameServer{}, answer.failure("the Agones allocator answered %d with no address", answer.status)
	}
	body.Name = body.GameServerName
	return body.gameServer, nil
}

// hosts reports whether s is the server that a running match's players were sent to.
func (s gameServer) hosts(m domain.Match) bool {
	var own gameServer
	return json.Unmarshal(m.Connection, &own) == nil && own.Name == s.Name
}

// request asks for a server, which is to have the match's label and the handle's.
func (a allocator) request(p domain.Placement, handle string) ([]byte, error) {
	labels := map[string]string{matchLabel: labelOf(p.Match.ID)}
	if handle != "" {
		labels[handle] = "true"
	}
	selectors := []serverSelector{{labels, "ALLOCATED"}}
	if len(p.Joining) == 0 {
		selectors = a.newMatchSelectors(labelOf(p.Match.ID))
	}
	players, err := annotation(p)
	if err != nil {
		return nil, err
	}
	metadata := serverMetadata{labels, map[string]string{rosterAnnotation: players}}
	return json.Marshal(allocationRequest{cmp.Or(a.Namespace, "default"), selectors, metadata})
}

var labelValue = regexp.MustCompile(`^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`)

// labelOf is a match's id, or a digest of one that was given and that Kubernetes would not take as a label.
func labelOf(match string) string {
	if labelValue.MatchString(match) {
		return match
	}
	return fmt.Sprintf("%x", sha256.Sum224([]byte(match)))
}

// newMatchSelectors asks first for a server that has the match's label
// already, which stands in for the idempotency key that Agones lacks.
func (a allocator) newMatchSelectors(match string) []serverSelector {
	selectors := []serverSelector{{map[string]string{matchLabel: match}, "ALLOCATED"}}
	for _, labels := range a.Selectors {
		selectors = append(selectors, serverSelector{labels, "READY"})
	}
	if len(a.Selectors) == 0 {
		selectors = append(selectors, serverSelector{State: "READY"})
	}
	return selectors
}

// annotation is the roster. If that is too large, its seats have only who sits where.
func annotation(p domain.Placement) (string, error) {
	whole := rosterOf(p)
	text, err := json.Marshal(whole)
	if len(text) <= maxRosterBytes {
		return string(text), err
	}
	whole.Teams = each(whole.Teams, func(team domain.Team) domain.Team {
		team.Left = nil
		team.Players = each(team.Players, func(s domain.Seat) domain.Seat {
			return domain.Seat{
				ID:        s.ID,
				Ticket:    s.Ticket,
				Role:      s.Role,
				Fit:       s.Fit,
				MMR:       s.MMR,
				LatencyMS: s.LatencyMS,
				WaitS:     s.WaitS,
				JoinedAt:  s.JoinedAt,
			}
		})
		return team
	})
	text, err = json.Marshal(struct {
		roster
		Trimmed bool `json:"trimmed"`
	}{whole, true})
	return string(text), err
}
