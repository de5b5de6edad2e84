//go:build unix && !race

package main

import (
	"fmt"
)

func ratingsShowTiersAndLearning(b *tour) {
	b.visit("queue=pairs")
	b.press(`#views a[href*="view=ratings"]`)
	b.sees("#leaders", "1516")
	b.sees("#learned", "rated by Elo")

	b.choose("#controls [data-part=queue]", "chess")
	b.sees("#leaders tr", "master Rook")
	b.sees("#leaders tr", "novice provisional")
	b.sees("#tiers tr", "Rook1700")
	b.sees("#learned header", "from 1 result")
	b.sees("#learned", "Playing as white")
	b.sees("#learned", "A newcomer")

	b.choose("#controls [data-part=queue]", "shooter")
	b.sees("#leaders th", "As frontline-defender")
}

// changeRules puts the tour's rules in force with one more queue, and returns their version.
func (b *tour) changeRules(queue string) int {
	b.t.Helper()
	return ask[struct{ Version int }](b.service, 200, "PUT /v1/rules", tourRules+"  "+queue+"\n").Version
}

func versionsOfTheRulesAreCompared(b *tour) {
	b.visit("view=rules")
	b.sees("#rules-text", "frontline-defender")
	first := b.changeRules("trial: {patience: 30s}")
	second := b.changeRules(fmt.Sprintf("trial: {patience: 45s, tags: {note: %q}}", markupName))
	b.refresh()
	b.sees("#versions tr", fmt.Sprintf("Version %d in force", second))
	b.sees("#changes tr", "trialpatience30s45s")
	b.sees("#changes ins", "onerror")
	b.wants(`document.querySelector('main img')`, "null")

	b.choose("#controls [data-part=from]", "1")
	b.sees("#changes tr", "trialThe whole queue")
	b.choose("#controls [data-part=to]", "1")
	b.sees("#changes", "are the same")
	b.press(fmt.Sprintf(`#versions a[href*="to=%d"]`, first))
	b.sees("#changes header", fmt.Sprintf("to version %d", first))
	b.visit("view=rules&to=999")
	b.sees("#changes", "not kept")
}

func historyIsPlotted(b *tour) {
	play := func(round string) {
		for i, mmr := range []int{1540, 1500} {
			id := fmt.Sprint(round, i)
			b.service.queueUp("duel", id, "arena", fmt.Sprintf(`"id":%q,"mmr":%d,"latency_ms":30`, id, mmr))
		}
		b.service.win(round + "0")
	}
	play("before")
	version := b.changeRules("later: {}")
	play("after")

	b.visit("queue=duel&region=ARENA")
	b.press(`#views a[href*="view=history"]`)
	b.sees("#summary header", "duel · ARENA")
	b.sees("#summary .totals div", "Matches2")
	for plot, point := range map[string]string{
		"#waits": "9 in 10 under", "#quality": "Between the teams: 40", "#favourites": "Won: 100%", "#calibration": "favourites won 100%",
	} {
		b.until(fmt.Sprintf(`[...document.querySelectorAll('%s .dot')].some(dot => dot.textContent.includes(%q))`, plot, point))
	}
	b.wants(`document.querySelectorAll('#by-version tbody tr').length`, "2")
	b.wants(`document.querySelector('#fit').hidden`, "true")

	b.choose("#controls [data-part=days]", "90")
	b.sees("#by-period", "Day by day")
	b.choose("#controls [data-part=region]", "")
	b.sees("#summary header", "duel · all regions · the last 90 days")
	mark := fmt.Sprintf(`#waits .change[href*="to=%d"]`, version)
	b.sees(mark, fmt.Sprint("v", version))
	b.press(mark)
	b.sees("#changes tr", "laterThe whole queue")

	b.visit("view=history&queue=shut")
	b.sees("#summary", "Nothing happened")
}

// aPlotBreaksWhereThereAreNoFigures hands the plot its rows, since no service that a test starts is hours old.
func aPlotBreaksWhereThereAreNoFigures(b *tour) {
	b.visit("view=history")
	b.until(`import('./dashboard/timeline.js').then(({showTimeline, HOUR_MS}) => {
		const at = hour => new Date(hour * HOUR_MS).toISOString();
		const rows = [[0, 10], [1, 20], [2, undefined], [3, 40], [5, 30]].map(([hour, wait]) => ({start: at(hour), wait}));
		const chart = {title: 'Waits', tick: String, write: String, lines: [{name: 'Wait', field: 'wait'}]};
		const period = {since: 0, until: 6 * HOUR_MS, stepMs: HOUR_MS, name: String};
		window.plotted = document.createElement('section');
		showTimeline(plotted, chart, {rows, rules_changes: [{version: 2, at: at(3.5)}]}, period);
	})`)
	b.until(`window.plotted`)
	b.wants(`plotted.querySelector('path').getAttribute('d').match(/[ML]/g).join('')`, "MLMM")
	const highest = `[...plotted.querySelectorAll('.dot')].toSorted((a, b) => a.getAttribute('cy') - b.getAttribute('cy'))[0]`
	b.wants(highest+`.textContent.endsWith('Wait: 40')`, "true")
	b.wants(highest+`.getAttribute('cx') === plotted.querySelector('.change line').getAttribute('x1')`, "true")
}

func aFavouriteAmongManyTeamsIsPlotted(b *tour) {
	b.visit("view=history")
	b.until(`import('./dashboard/calibration.js').then(({showCalibration}) => {
		window.royale = document.createElement('section');
		showCalibration(royale, undefined, [{results: 40, expected: 8, won: 10}]);
	})`)
	b.until(`window.royale`)
	const across = `(at => {
		const [left, right] = [at('.grid', 'x1'), at('.grid', 'x2')];
		return Math.round(100 * (at('circle', 'cx') - left) / (right - left));
	})((selector, name) => Number(royale.querySelector(selector).getAttribute(name)))`
	b.wants(across, "8")
}

func theBannerCountsOnlyThoseWhomAnOutageHoldsUp(b *tour) {
	b.visit("view=history")
	b.until(`import('./dashboard/banners.js').then(({showBanners}) => {
		const sites = [{name: 'fra', failing: true, placing_players: 2}, {name: 'iad', placing_players: 30}];
		showBanners({queues: [{name: 'duel', placing_players: 432, regions: [
			{name: 'EU', placement_failing: true, placing_players: 32, longest_placing_s: 12, sites},
			{name: 'KR', placing_players: 400, longest_placing_s: 50},
		]}]});
		window.banner = document.querySelector('#trouble').textContent;
	})`)
	b.until(`window.banner`)
	b.wants(`banner.match(/in .* so far/)[0]`, "in duel · EU at fra. 2 players are waiting for one, up to 12\u00a0s so far")
}
