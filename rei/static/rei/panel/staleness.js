// A throttled live line is normally dropped. These are the cases where it is shown, silently.

const ALWAYS_SHOWN = ["decision", "showdown", "uncontested", "end"];

/** `shown` is the narration on display, or null for a failure or standing by. */
export function mustReplace(shown, throttled) {
  if (!shown || shown.statusTag === "OFFLINE") return true;
  if (shown.moment === throttled.moment && isSameSpot(shown, throttled)) return false;
  if (ALWAYS_SHOWN.includes(throttled.moment) || shown.moment === "decision") return true;
  return Boolean(shown.facts?.facingBet) && !isSameSpot(shown, throttled);
}

function isSameSpot(one, other) {
  return ["street", "pot", "heroCards", "toCall", "potOdds", "net"].every((name) => `${one.facts?.[name]}` === `${other.facts?.[name]}`);
}
