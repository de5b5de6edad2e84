//go:build unix && !race

package main

import (
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// lowestContrast finds that of the page's tags, against what is behind them.
const lowestContrast = `(() => {
	const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
	const light = (...layers) => {
		for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const layers = e => e ? [...layers(e.parentElement), getComputedStyle(e).backgroundColor] : [];
	return Math.min(...[...document.querySelectorAll('.tag')].map(e => light(getComputedStyle(e).color) / light(...layers(e))).map(r => Math.max(r, 1 / r)));
})()`

// cutOff lists the texts that are clipped, or that stick out of their card. A table may scroll in a box of its own.
const cutOff = `[...document.querySelectorAll('.card *, #controls *')].filter(e => {
	if (!e.checkVisibility() || e.closest('.scroll, option') || !e.textContent && !e.value) return false;
	const [own, card] = [e, e.closest('svg, .card, #controls')].map(one => one.getBoundingClientRect());
	if (e instanceof HTMLSelectElement) {
		const canvas = new OffscreenCanvas(1, 1).getContext('2d');
		canvas.font = getComputedStyle(e).fontSize + ' ' + getComputedStyle(e).fontFamily;
		return canvas.measureText(e.selectedOptions[0].text).width + 28 > own.width; // with its arrow
	}
	const clips = e instanceof HTMLElement && getComputedStyle(e).overflowX !== 'visible';
	return own.left < card.left || own.right > card.right || clips && e.scrollWidth > e.clientWidth + 1;
}).map(e => e.value ?? e.textContent).join(' | ')`

// rawWords are keys, and words that only an engineer would know.
const rawWords = `(?i)\b[a-z]{2,}_[a-z]+\b|shooter:|\bp(50|90|99)\b|\bMMR\b|\b(binds|placement|webhook|layout|aborted|undefined|NaN|null)\b|\[object`

func nothingIsCutOffOrRaw(b *tour) {
	for _, width := range []int64{1280, 360} {
		b.resize(width, 800)
		for _, hash := range []string{
			"queue=shooter&find=tank", "queue=anywhere", "queue=world&find=v2", "queue=pairs&find=l1",
			"view=ratings&queue=shooter", "view=ratings&queue=chess", "view=history&queue=shooter",
			"view=history&queue=ranked&region=AP-SOUTHEAST-1",
		} {
			b.visit(hash)
			b.wants(cutOff, "")
			b.wants(`document.documentElement.scrollWidth <= innerWidth`, "true")
			b.wants(lowestContrast+` >= 4.5`, "true")
			b.lacks("main", rawWords)
		}
		b.visit("view=rules")
		b.wants(cutOff, "")
	}
}

const rowsOnShow = `[...document.querySelectorAll('#regions tbody tr')].filter(row => row.checkVisibility()).length`

func theTableShowsEveryRow(b *tour) {
	b.visit("queue=ranked&region=AP-SOUTHEAST-1")
	b.wants(rowsOnShow+` > 12`, "true")
	b.wants(`regions.querySelector('tbody').getBoundingClientRect().bottom <= regions.getBoundingClientRect().bottom`, "true")

	focused := `document.querySelector('` + rowOf("ranked", "AP-SOUTHEAST-2") + `')`
	b.until(`(` + focused + `.focus(), true)`)
	b.service.queueUp("ranked", "early", "aa", person("early"))
	b.refresh()
	b.sees("#regions th", "AA")
	b.wants(`document.activeElement === `+focused, "true")
}

func aPhoneHasThePanelsOnItsScreen(b *tour) {
	const panelsOnScreen = `document.querySelector('#plane h2').getBoundingClientRect().bottom + scrollY < innerHeight`
	b.resize(360, 740)
	b.open("queue=pairs")
	b.wants(panelsOnScreen, "true")
	b.sees("#fold", "Show all")
	b.press("#fold")
	b.wants(rowsOnShow+` === document.querySelectorAll('#regions tbody tr').length`, "true")
	b.press(rowOf("shooter", "EU"))
	b.sees("#matches", "shooter · EU")
	b.wants(rowsOnShow, "1")
	b.wants(panelsOnScreen, "true")

	b.visit("queue=pairs&find=l1")
	b.until(`([...document.querySelectorAll('#lookup a')].at(-1).focus(), true)`)
	b.do(chromedp.KeyEvent(kb.Tab))
	b.until(`document.activeElement.closest('#regions')`)
}

func staffSignOutAndIn(b *tour) {
	b.visit("find=1001")
	b.sees("#lookup", "someone")
	b.press("#sign-out")
	b.sees("#status", "Signed out")
	b.wants(`[sessionStorage.length, location.hash, document.body.textContent.includes('someone')]`, "0,,false")

	b.unlock(tourReadKey)
	b.visit("find=1001")
	b.sees("#lookup .state", "Searching")
	b.sees("#status", "read-only")
	b.wants(`[...document.querySelectorAll('button')].filter(button => button.checkVisibility()).map(button => button.id)`, "sign-out,fold")
	for hash, card := range map[string]string{"view=history": "#summary", "view=ratings": "#tiers", "view=rules": "#versions"} {
		b.visit(hash)
		b.sees(card, "")
	}
}
