package population

import (
	"hash/fnv"
	"maps"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// A ping is a player's own delay, and then the distance along a route that is more or less direct.
const (
	leastAccessMS, meanAccessMS = 3, 12
	leastMSPerKM, mostMSPerKM   = 0.0125, 0.018
	earthKM                     = 6371
)

// A Place is a point on the globe, in degrees.
type Place struct {
	Latitude  float64 `yaml:"latitude"`
	Longitude float64 `yaml:"longitude"`
}

// A City is a share of the players of a queue with sites.
type City struct {
	Share     float64 `yaml:"share"`
	Latitude  float64 `yaml:"latitude"`
	Longitude float64 `yaml:"longitude"`
	// Pings, if it has any, were measured and stand in place of distances. A site that they leave out is closed.
	Pings map[string]float64 `yaml:"pings"`
}

// WorldSites are eleven usual sites, in an order whose every start is spread over the world.
func WorldSites() []string {
	return []string{"iad", "fra", "nrt", "sjc", "sin", "gru", "syd", "lhr", "ord", "dfw", "arn"}
}

// airports place the sites that are named after them.
var airports = map[string]Place{
	"ams": {52, 5}, "arn": {60, 18}, "atl": {34, -84}, "bom": {19, 73}, "cdg": {49, 3}, "dfw": {33, -97},
	"dub": {53, -6}, "dxb": {25, 55}, "ewr": {41, -74}, "fra": {50, 9}, "gru": {-23, -46}, "hkg": {22, 114},
	"iad": {39, -77}, "icn": {37, 126}, "jnb": {-26, 28}, "lax": {34, -118}, "lhr": {51, 0}, "mad": {40, -4},
	"mia": {26, -80}, "nrt": {36, 140}, "ord": {42, -88}, "pdx": {46, -123}, "scl": {-33, -71}, "sea": {47, -122},
	"sfo": {38, -122}, "sin": {1, 104}, "sjc": {37, -122}, "syd": {-34, 151}, "waw": {52, 21}, "yyz": {44, -80},
}

// worldCities has made-up shares, which lean toward North America, Europe and East Asia.
var worldCities = map[string]City{
	"Boston": {7, 42, -71, nil}, "Charlotte": {6, 35, -81, nil}, "Minneapolis": {5, 45, -93, nil},
	"Austin": {5, 30, -98, nil}, "San Diego": {6, 33, -117, nil}, "Vancouver": {3, 49, -123, nil},
	"Montreal": {3, 46, -74, nil}, "Guadalajara": {2, 21, -103, nil},
	"Lima": {1, -12, -77, nil}, "Rio de Janeiro": {4, -23, -43, nil}, "Santiago": {1, -33, -71, nil},
	"Manchester": {7, 53, -2, nil}, "Lyon": {5, 46, 5, nil}, "Hamburg": {7, 54, 10, nil}, "Lisbon": {3, 39, -9, nil},
	"Milan": {3, 45, 9, nil}, "Krakow": {4, 50, 20, nil}, "Helsinki": {2, 60, 25, nil}, "Ankara": {2, 40, 33, nil},
	"Cape Town": {0.5, -34, 18, nil}, "Bengaluru": {2, 13, 78, nil}, "Bangkok": {3, 14, 101, nil},
	"Kuala Lumpur": {2, 3, 102, nil}, "Taipei": {2, 25, 122, nil}, "Busan": {5, 35, 129, nil}, "Osaka": {5, 35, 136, nil},
	"Brisbane": {2, -27, 153, nil}, "Perth": {0.3, -32, 116, nil}, "Wellington": {0.2, -41, 175, nil},
}

// placeSites gives each of a queue's sites a place: the profile's, its airport's, or else the next that is free.
// It returns those of the last kind, with the airport that each was given.
func (p *Profile) placeSites(q *domain.Queue) (guessed []string) {
	names := q.Sites
	if slices.Contains(names, domain.AnySite) {
		names = slices.Sorted(maps.Keys(p.Sites))
		if len(names) == 0 {
			names = p.measuredSites()
		}
	}
	placed := map[string]Place{}
	for _, name := range names {
		if at, ok := p.Sites[name]; ok {
			placed[name] = at
		} else if at, ok := airports[domain.Fold(name)]; ok {
			placed[name] = at
		}
	}
	free := slices.Concat(WorldSites(), slices.Sorted(maps.Keys(airports)))
	for _, name := range names {
		if _, ok := placed[name]; !ok {
			taken := slices.Collect(maps.Values(placed))
			unused := func(code string) bool { return !slices.Contains(taken, airports[code]) }
			airport := free[max(0, slices.IndexFunc(free, unused))]
			placed[name] = airports[airport]
			guessed = append(guessed, name+" at "+airport)
		}
	}
	p.Sites = placed
	if len(p.Cities) == 0 {
		p.Cities = citiesWithin(q.MaxPing.Final()*2/3, placed)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(p.Cities)), func(c City) bool { return len(c.Pings) == 0 }) {
		return nil // no distance is used
	}
	return guessed
}

// measuredSites are those that some city has a ping to, or else the usual ones.
func (p *Profile) measuredSites() (names []string) {
	for _, city := range p.Cities {
		names = slices.AppendSeq(names, maps.Keys(city.Pings))
	}
	slices.Sort(names)
	if len(names) == 0 {
		return WorldSites()
	}
	return slices.Compact(names)
}

// routes returns a city's pings before a player's own delay. They do not depend on which other sites there are.
func (c City) routes(name string, sites map[string]Place) map[string]float64 {
	routes := map[string]float64{}
	for site, at := range sites {
		if ms, measured := c.Pings[site]; measured {
			routes[site] = ms - meanAccessMS
		} else if len(c.Pings) == 0 {
			h := fnv.New32a()
			h.Write([]byte(site + name))
			msPerKM := leastMSPerKM + (mostMSPerKM-leastMSPerKM)*float64(h.Sum32()%100)/100
			routes[site] = kilometres(Place{c.Latitude, c.Longitude}, at) * msPerKM
		}
	}
	return routes
}

// kilometres is the distance along a great circle.
func kilometres(a, b Place) float64 {
	haversine := func(degrees float64) float64 { return (1 - math.Cos(degrees*math.Pi/180)) / 2 }
	across := math.Cos(a.Latitude*math.Pi/180) * math.Cos(b.Latitude*math.Pi/180)
	h := haversine(a.Latitude-b.Latitude) + across*haversine(a.Longitude-b.Longitude)
	return 2 * earthKM * math.Asin(math.Sqrt(min(1, h)))
}

func (g *Generator) drawPings(p *Player) {
	access := leastAccessMS + (meanAccessMS-leastAccessMS)*g.extras.ExpFloat64()
	p.Pings = make(map[string]float64, len(g.routes[p.City]))
	p.LatencyMS = 0
	for site, ms := range g.routes[p.City] {
		p.Pings[site] = max(1, math.Round(access+ms))
	}
}

// citiesWithin returns the world's cities that have a route of at most so many milliseconds, or all if none has.
// A queue that serves one continent is not judged by the players whom it was never meant for.
func citiesWithin(ms float64, sites map[string]Place) map[string]City {
	near := maps.Clone(worldCities)
	maps.DeleteFunc(near, func(name string, c City) bool {
		return slices.Min(slices.Collect(maps.Values(c.routes(name, sites)))) > ms
	})
	if len(near) == 0 {
		return worldCities
	}
	return near
}
