// Spares the service a question that it has lately answered.

// recent wraps a question, so that the same arguments get the last answer until that is too old.
// A failure is not kept.
export function recent(question, maxAgeMs) {
  let last;
  return async (...parameters) => {
    const asked = JSON.stringify(parameters);
    if (last?.asked === asked && Date.now() - last.at < maxAgeMs) return last.answer;
    const answer = await question(...parameters);
    last = { asked, answer, at: Date.now() };
    return answer;
  };
}
