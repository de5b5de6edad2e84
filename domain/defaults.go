package domain

import "time"

// DefaultRules returns the built-in rules: one 5v5 queue with roles, named ranked.
func DefaultRules() Rules {
	ranked := DefaultQueue()
	ranked.RatingPool = "ranked"
	return Rules{Queues: map[string]*Queue{"ranked": ranked}}
}

// DefaultQueue returns a queue with every key at its default. Its empty
// RatingPool stands for the queue's own name.
func DefaultQueue() *Queue {
	return &Queue{
		Open:          new(true),
		Teams:         2,
		Roles:         []string{"top", "jgl", "mid", "bot", "sup"},
		MaxParty:      2,
		MMRWindow:     Window{Start: 50, PerSecond: 5, Max: 1000},
		LatencyWindow: Window{Start: 12, PerSecond: 0.25, Max: 80},
		ExtraPing:     Schedule{Start: 15, PerSecond: 2, Max: 150},
		MaxPing:       Fixed(MaxLatencyMS),
		RelaxBy:       RelaxByOldest,
		Avoid:         AvoidRules{Within: WithinMatch},
		Autofill:      true,
		Search:        SearchCredit,
		Patience:      12 * time.Second,
		Tick:          time.Second,
		Timeout:       15 * time.Minute,
		StartMMR:      1500,
		Layout:        LayoutMerged,

		PlacementGames: 5,

		Bands:      BandRules{CellMMR: 100, CellLatencyMS: 24, MaxShare: 0.25, Relearn: 10 * time.Second},
		Cooldown:   CooldownRules{First: 30 * time.Second, Growth: 2, Max: 30 * time.Minute, Forget: 24 * time.Hour},
		Protection: ProtectionRules{Secondary: 1, Autofill: 2, Keep: 0.5},
		Credit:     defaultCredit,
		Classic: ClassicRules{
			Anchors: 30, Pool: 14, ForceSecondDuo: true,
			MMRUnit: 280, LatencyUnit: 12, DuoUnit: 0.6453, RoleUnit: 0.9290,
			WaitCap: 5 * time.Minute, Secondary: 1, Autofill: 2,
			Ticket: TicketWeights{MMR: 0.63, Latency: 0.09, Wait: 0.18, Rarity: 0.1},
			Group:  GroupWeights{MMR: 0.56, Latency: 0.08, Duos: 0.2, Wait: 0.16},
			Match:  MatchWeights{MMR: 0.7, Latency: 0.1, Duos: 0.2, Roles: 0.1},
		},
		Narrowing: NarrowingRules{Measure: "range", Start: 400, Goal: 90, Margin: 10, Keep: 2.0 / 3, Deadline: time.Minute},
		Elo:       defaultElo,
		OpenSkill: defaultOpenSkill,
	}
}

var (
	defaultElo       = EloRules{K: 32, Scale: 400}
	defaultOpenSkill = OpenSkillRules{Sigma: 500, Beta: 250, Tau: 5}
)
