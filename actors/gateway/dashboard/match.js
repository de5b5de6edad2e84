// One match in full: its teams, how it ended, and who was to blame if it went wrong.

import { html, key } from './dom.js';
import { clock } from './format.js';
import { lineUp } from './lineup.js';
import { facts, finders, regionLinks, title } from './parts.js';
import { linkTo } from './place.js';
import { outcome } from './result.js';

export function matchView(match, mine) {
  const dropouts = (why) => match.dropouts?.filter(({ reason }) => reason === why).map(({ player }) => player);
  const blamed = match.at_fault?.filter((id) => !match.dropouts?.some(({ player }) => player === id));
  return html('div', key('match'), title('Match', match.id, match.state), lineUp(match, mine), facts(
    ['Queue', regionLinks([match.queue], match.region)],
    ['Result', match.result && outcome(match)],
    ['Ended', match.ended_at && clock(match.ended_at)],
    ['Declined', finders(dropouts('declined'))],
    ['Did not answer', finders(dropouts('no_answer'))],
    ['Cancelled', finders(dropouts('requested'))],
    ['At fault', finders(blamed)],
    ['Left early', finders(match.result?.leavers)],
    ['Rules', match.rules_version && rulesLink(match.rules_version)],
    ['Game server', match.connection && html('code', JSON.stringify(match.connection))]));
}

function rulesLink(version) {
  return html('a', { href: linkTo({ view: 'rules', from: '', to: version }) }, `version ${version}`);
}
