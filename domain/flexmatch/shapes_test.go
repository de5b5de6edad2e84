package flexmatch_test

import (
	"fmt"
	"regexp"
	"strings"
)

// A shape is a rule set in short. Its keys need no quotes, and {red.skill} is teams[red].players.attributes[skill].
type shape struct{ name, teams, rules, more string }

var (
	bareKey       = regexp.MustCompile(`(\w+): `)
	shortProperty = regexp.MustCompile(`\{([\w*,]+)\.([\w-]+)\}`)
	shortPlayers  = regexp.MustCompile(`\{([\w*,]+)\}`)
)

func (s shape) ruleSet() []byte {
	text := fmt.Sprintf(`{playerAttributes: [
		{name: "skill", type: "number", default: 1200}, {name: "wish", type: "number"}, {name: "is-beast", type: "number"},
		{name: "build", type: "string"}, {name: "hero", type: "string"}, {name: "modes", type: "string_list"},
		{name: "likes", type: "string_list"}, {name: "blocked", type: "string_list"}
	], teams: [%s], rules: [%s]%s}`, s.teams, s.rules, s.more)
	text = shortProperty.ReplaceAllString(text, "teams[$1].players.attributes[$2]")
	text = shortPlayers.ReplaceAllString(text, "teams[$1].players")
	return []byte(bareKey.ReplaceAllString(text, `"$1": `))
}

func side(name string, least, most, quantity int) string {
	return fmt.Sprintf(`{name: %q, minPlayers: %d, maxPlayers: %d, quantity: %d}`, name, least, most, quantity)
}

func list(items ...string) string { return strings.Join(items, ", ") }

func measure(name, kind, measured, keys string) string {
	return fmt.Sprintf(`{name: %q, type: %q, measurements: [%q], %s}`, name, kind, measured, keys)
}

func distance(name, measured, reference, keys string) string {
	return measure(name, "distance", measured, fmt.Sprintf(`referenceValue: %q, %s`, reference, keys))
}

// compare takes a reference as JSON, which more keys may follow, or none.
func compare(name, measured, operation, reference string) string {
	keys := fmt.Sprintf(`operation: %q`, operation)
	if reference != "" {
		keys += ", referenceValue: " + reference
	}
	return measure(name, "comparison", measured, keys)
}

func collect(name, measured, operation, keys string) string {
	return measure(name, "collection", measured, fmt.Sprintf(`operation: %q, %s`, operation, keys))
}

func compound(statement string) string {
	return fmt.Sprintf(`{name: "Whole", type: "compound", statement: %q}`, statement)
}

// The steps of every expansion come at these waits.
var stepsAtS = []float64{0, 3, 6}

func steps(target string, values ...float64) string {
	var all []string
	for i, value := range values {
		all = append(all, fmt.Sprintf(`{waitTimeSeconds: %v, value: %v}`, stepsAtS[i+1], value))
	}
	return fmt.Sprintf(`{target: %q, steps: [%s]}`, target, list(all...))
}

func expanding(expansions ...string) string { return `, expansions: [` + list(expansions...) + `]` }

const (
	byOldest   = `, algorithm: {expansionAgeSelection: "oldest"}`
	inRef      = "reference_intersection_count"
	everyonesM = "flatten({*.modes})"
)

var (
	duel   = list(side("red", 1, 1, 1), side("blue", 1, 1, 1))
	twos   = list(side("red", 2, 2, 1), side("blue", 2, 2, 1))
	upTo3  = list(side("red", 1, 3, 1), side("blue", 1, 3, 1))
	crews  = side("crew", 2, 2, 3)
	lobby  = side("all", 3, 4, 1)
	hunt   = list(side("pack", 2, 3, 1), side("beast", 1, 1, 1))
	mayGap = list(side("red", 1, 2, 1), side("blue", 0, 2, 1), side("green", 0, 2, 1))

	fair      = distance("Fair", "avg({*.skill})", "avg(flatten({*.skill}))", "maxDistance: 30")
	sameSizes = compare("Sizes", "count({red})", "=", `"count({blue})"`)
	sameBuild = compare("Build", "flatten({*.build})", "=", "")
	closeBy   = distance("Close", "max(flatten({*.skill}))", "min(flatten({*.skill}))", "maxDistance: 200")
	heists    = collect("Heists", everyonesM, "contains", `referenceValue: "heist", minCount: 3`)
	blocks    = collect("Blocks", "flatten({*.blocked})", inRef, `referenceValue: "flatten({*}[playerId])", maxCount: 0`)
)

var shapes = []shape{
	{"even teams", upTo3, list(fair, sameSizes), expanding(steps("rules[Fair].maxDistance", 50, 80))},
	{"uneven teams near the mean", upTo3, fair, expanding(steps("rules[Fair].maxDistance", 50))},
	{"three teams near the mean", crews, fair, byOldest + expanding(steps("rules[Fair].maxDistance", 60))},
	{"two of three teams", crews, distance("R", "avg({crew_1.skill})", "avg({crew_3.skill})", "maxDistance: 30"), ""},
	{"players near their mean", lobby, distance("R", "{all.skill}", "avg({all.skill})", "maxDistance: 120"), ""},
	{"range that widens", twos, closeBy, expanding(steps("rules[Close].maxDistance", 300))},
	{"range that narrows", twos, closeBy, byOldest + expanding(steps("rules[Close].maxDistance", 150, 300))},
	{"batches", twos, list(`{name: "R", type: "batchDistance", batchAttribute: "skill", maxDistance: 250}`,
		`{name: "B", type: "batchDistance", batchAttribute: "build"}`), ""},
	{"sizes that relax", side("crew", 1, 3, 3), distance("R", "max(count({*}))", "min(count({*}))", "maxDistance: 0"),
		expanding(steps("rules[R].maxDistance", 1))},
	{"medians", lobby, distance("R", "median({all.skill})", "avg({all.wish})", "maxDistance: 40"), ""},
	{"deviation", twos, compare("R", "stddev({*.skill})", "<", "90"), ""},
	{"sums", upTo3, compare("R", "sum({red.skill})", ">", `"sum({blue.skill})"`), ""},

	{"or", twos, list(sameBuild, closeBy, fair, compound("or(Build, and(Close, Fair))")),
		expanding(steps("rules[Close].maxDistance", 300), steps("rules[Fair].maxDistance", 40, 60))},
	{"not", twos, list(closeBy, compound("not(Close)")), expanding(steps("rules[Close].maxDistance", 300))},
	{"xor", twos, list(heists, closeBy, compound("xor(Heists, Close)")), expanding(steps("rules[Heists].minCount", 2))},
	{"not without flatten", twos, list(compare("R", "{*.build}", "=", ""), compound("not(R)")), ""},
	{"xor without flatten", twos, list(compare("R", "{*.hero}", "!=", ""), sameBuild, compound("xor(R, Build)")), ""},
	{"and", twos, list(sameBuild, fair, compound("and(Build, Fair)")), ""},

	{"fixed values", hunt, list(compare("Beast", "{beast.is-beast}", "=", "1"),
		compare("Pack", "{pack.is-beast}", "=", "0"), compare("NoOx", "{pack.hero}", "!=", `"ox"`)), ""},
	{"at least a number", duel, compare("R", "{*.skill}", ">=", "1300"), expanding(steps("rules[R].referenceValue", 1150))},
	{"below a number", hunt, compare("R", "{pack.skill}", "<", "1350"), ""},
	{"near a number", twos, measure("R", "distance", "avg({*.skill})", "referenceValue: 1250, maxDistance: 60"), ""},
	{"two attributes", hunt, compare("R", "avg({beast.skill})", ">=", `"max({pack.wish})"`), ""},
	{"each against each", twos, compare("R", "{red.skill}", "<=", `"{blue.wish}"`), ""},
	{"least distance", twos, distance("R", "avg({red.skill})", "avg({blue.skill})", "minDistance: 100, maxDistance: 200"),
		expanding(steps("rules[R].minDistance", 50))},
	{"all different", twos, compare("R", "{*.hero}", "!=", ""), ""},
	{"different numbers", twos, compare("R", "flatten({*.wish})", "!=", ""), ""},
	{"alike in two teams", list(twos, side("judge", 1, 1, 1)), compare("R", "flatten({red,blue.build})", "=", ""), ""},

	{"shared modes", twos, collect("R", everyonesM, "intersection", "minCount: 2"),
		expanding(steps("rules[R].minCount", 1))},
	{"few shared modes", duel, collect("R", everyonesM, "intersection", "minCount: 1, maxCount: 1"), ""},
	{"shared modes without flatten", twos, collect("R", "{*.modes}", "intersection", "maxCount: 0"), ""},
	{"contains at most", twos, collect("R", everyonesM, "contains", `referenceValue: "heist", maxCount: 1`), ""},
	{"contains without flatten", twos,
		collect("R", "{*.modes}", "contains", `referenceValue: "heist", minCount: 1, maxCount: 2`), ""},
	{"contains a string", twos, collect("R", "flatten({*.hero})", "contains", `referenceValue: "ox", minCount: 2`), ""},
	{"block list", twos, blocks, ""},
	{"block list that allows one", twos, blocks, expanding(steps("rules[Blocks].maxCount", 1))},
	{"block list that ends", twos, blocks, expanding(steps("rules[Blocks].maxCount", 100))},
	{"wanted by all", side("all", 3, 3, 1),
		collect("R", everyonesM, inRef, `referenceValue: "set_intersection(flatten({*.likes}))", minCount: 1`), ""},
	{"from a fixed list", twos, collect("R", everyonesM, inRef, `referenceValue: ["ctf", "race"], maxCount: 1`), ""},

	{"party at its highest", twos, list(compare("Top", "{red.skill}", ">=", `1250, partyAggregation: "max"`),
		distance("R", "avg({red.skill})", "avg({blue.skill})", `maxDistance: 80, partyAggregation: "min"`)), ""},
	{"party at its mean", twos, compare("R", "flatten({*.is-beast})", "!=", "0.5"), ""},
	{"party's intersection", twos,
		collect("R", everyonesM, "contains", `referenceValue: "heist", minCount: 2, partyAggregation: "intersection"`), ""},
	{"party's union and intersection", twos, list(heists,
		collect("R", everyonesM, "intersection", `minCount: 1, partyAggregation: "intersection"`)), ""},

	{"ping", twos, `{name: "R", type: "latency", maxLatency: 60, partyAggregation: "max"}`,
		expanding(steps("rules[R].maxLatency", 80))},
	{"ping near the lowest", twos, `{name: "R", type: "latency", maxDistance: 30, distanceReference: "min"}`,
		expanding(steps("rules[R].maxDistance", 45))},
	{"ping near the mean", twos,
		`{name: "R", type: "latency", maxLatency: 90, maxDistance: 20, distanceReference: "avg", partyAggregation: "max"}`, ""},
	{"ping or build", twos, list(`{name: "R", type: "latency", maxLatency: 60}`, sameBuild, compound("or(R, Build)")), ""},

	{"head count", upTo3, compare("R", "count(flatten({*}))", ">", "4"), expanding(steps("rules[R].referenceValue", 3))},
	{"head count at most", upTo3, compare("R", "sum(count({*}))", "<=", "4"), ""},
	{"larger team", upTo3, compare("R", "count({red})", ">", `"count({blue})"`), ""},
	{"teams that may be empty", side("racer", 1, 1, 4), closeBy, expanding(steps("teams[racer].minPlayers", 0))},
	{"one team that may not", mayGap, distance("R", "max(avg({*.skill}))", "min(avg({*.skill}))", "maxDistance: 90"), ""},
	{"an empty team's size", mayGap, distance("R", "max(count({*}))", "min(count({*}))", "maxDistance: 1"), ""},
	{"an empty team's mean", mayGap, compare("R", "avg({green.skill})", ">", "1200"), ""},
	{"an empty team's count", mayGap, collect("R", "{*.modes}", "contains", `referenceValue: "ctf", minCount: 1`), ""},
}
