// Makes one example ticket out of those of several queues.

// merged takes each queue's examples, and returns one for each size of party that they all take.
// It has what any of them asks for. Where they differ, the first queue's value stands.
export function merged([first, ...rest]) {
  const ofSize = (examples, size) => examples.find(({ players }) => players.length === size);
  const shared = first.filter(({ players }) => rest.every((examples) => ofSize(examples, players.length)));
  if (shared.length === 0) return first; // the service will say which queue refuses it
  return shared.map((example) => {
    const versions = [example, ...rest.map((examples) => ofSize(examples, example.players.length))];
    const players = example.players.map((_, i) => versions.map(({ players }) => players[i]).reduce(mergePlayer));
    return { ...example, players };
  });
}

const both = (first, second) => (first || second) && { ...second, ...first };

function mergePlayer(first, second) {
  return { ...second, ...first, tags: both(first.tags, second.tags), pings: both(first.pings, second.pings) };
}
