// Where the viewer is, kept in the page's address so that a reload or a link comes back to it.

/** `{page, hand, sample, hero, step, from, to}`, of which only `step` is always there. */
export function readAddress() {
  const { step, ...place } = Object.fromEntries(new URLSearchParams(location.search));
  return { ...place, step: /^\d+$/.test(step) ? Number(step) : 0 };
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

/** As `writeAddress`, but the browser's Back button undoes it. */
export function goToAddress(changes) {
  const url = addressWith(changes);
  if (url.href !== location.href) history.pushState(null, "", url);
}
