package domain

// BestSite returns the site with a normalised ticket's lowest ping, the first by name of equals, or "" if it has none.
func (t *TicketRequest) BestSite() (best string) {
	if len(t.Players) == 0 || t.Players[0].Pings == nil {
		return ""
	}
	least := 0.0
	for site := range t.Players[0].Pings {
		if ms, ok := t.Ping(site); ok && (best == "" || ms < least || ms == least && site < best) {
			best, least = site, ms
		}
	}
	return best
}
