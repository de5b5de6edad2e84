// Which figures mean something in a queue, going by the shape of its matches.

const teamCount = (queue) => queue.teams.reduce((sum, team) => sum + team.count, 0);

export const hasRivals = (queue) => teamCount(queue) > 1;
export const hasRoles = (queue) => queue.roles.length > 0;

// hasParties wants two like teams. Among twenty squads, or on unlike sides, the parties are hardly ever even.
export function hasParties(queue) {
  const alike = queue.teams.every((team) => team.seats === queue.teams[0].seats);
  return teamCount(queue) === 2 && alike && queue.max_party > 1;
}
