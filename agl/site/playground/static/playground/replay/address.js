// Where the viewer is, kept in the page's address so that a reload or a link comes back to it.

export function readAddress() {
  const query = new URLSearchParams(location.search);
  const step = Number(query.get("step"));
  return {
    page: query.get("page"),
    hand: query.get("hand"),
    hero: query.get("hero"),
    step: Number.isInteger(step) && step > 0 ? step : 0,
  };
}

/** A null value is removed. */
export function addressWith(changes) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

export function writeAddress(changes) {
  history.replaceState(null, "", addressWith(changes));
}
