// The review pages' keyboard. Every key presses a button of a plain form, which also works alone.

const POLL_MS = 3000;
const TITLE = document.title;
const desk = document.getElementById("review-desk");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const picked = () => all("[aria-pressed=true]", desk);
let isBusy = false;

async function load(url, options = {}) {
  if (isBusy) return; // a second key must not judge a line that nobody has seen
  isBusy = true;
  desk.ariaBusy = "true";
  try {
    const response = await fetch(url, { ...options, headers: { "X-Review-Desk": "1" } });
    const signedOut = new URL(response.url).pathname !== location.pathname;
    if (signedOut || response.status === 403) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    desk.innerHTML = await response.text(); // from our own template, which escapes players' text
    history.replaceState(null, "", response.url);
    announce();
    countCrises();
  } catch {
    const notice = desk.querySelector(".review-notice");
    notice.className = "review-notice review-warning";
    notice.textContent = "The server did not answer. Try again: nothing is applied twice.";
  } finally {
    isBusy = false;
    desk.ariaBusy = "false";
  }
}

function announce() {
  const parts = all(".review-notice, .review-line, .review-done", desk);
  document.getElementById("review-announcer").textContent = parts.map((it) => it.textContent).join(" ");
}

function submit(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  const body = new URLSearchParams(new FormData(form));
  const claudes = submitter.matches("[data-side-with-claude]") ? all("button.review-claude", desk) : [];
  for (const choice of [...claudes, ...picked()]) body.append("say", choice.value);
  if (submitter.name) body.append(submitter.name, submitter.value);
  load(form.getAttribute("action"), { method: "POST", body });
}

function pick(choice) {
  const wasPicked = choice?.ariaPressed === "true";
  for (const other of all("[aria-pressed]", choice?.parentElement ?? desk)) other.ariaPressed = "false";
  if (choice) choice.ariaPressed = String(!wasPicked);
  const label = desk.querySelector("[data-confirm]");
  if (!label) return;
  label.dataset.confirm ||= label.textContent;
  label.textContent = picked().length ? `Apply ${picked().length}` : label.dataset.confirm;
}

function click(event) {
  const choice = event.target.closest("button.review-choice");
  const link = event.target.closest("a[data-key]");
  if (choice && event.shiftKey) pick(choice);
  else if (link) load(link.href);
  else return;
  event.preventDefault();
}

// By place for digits, and for letters in another script, so that Shift and layouts do not matter.
function keyOf({ code, key }) {
  if (code.startsWith("Digit")) return code.slice(5);
  if (code.startsWith("Key") && !/^[ -~]$/.test(key)) return code.slice(3).toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}

function keydown(event) {
  const key = keyOf(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, select, textarea")) return;
  if (key === "Enter" && event.target.closest("a, button")) return; // it presses what has the focus
  if (key === "Escape") return pick(null);
  const control = all("[data-key]", desk).find((it) => it.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return; // a held key would confirm the whole queue
  if (event.shiftKey && control.matches(".review-choice")) pick(control);
  else control.click();
}

async function countCrises() {
  const badge = document.getElementById("review-crises");
  const answer = await fetch(badge.dataset.url).then((it) => it.json()).catch(() => null);
  if (!answer) return; // the next poll tries again
  const before = parseInt(badge.textContent);
  if (answer.count !== before) badge.textContent = `${answer.count} crisis`;
  badge.hidden = !answer.count;
  document.title = answer.count ? `(${answer.count} crisis) ${TITLE}` : TITLE;
  // Only an empty desk is refreshed: a line must not change under a key press.
  if (answer.count > before && desk?.querySelector(".review-done")) load(location.href);
}

setInterval(countCrises, POLL_MS);

if (desk) {
  desk.addEventListener("submit", submit);
  desk.addEventListener("click", click);
  document.addEventListener("keydown", keydown);
  desk.ariaBusy = "false";
}

document.querySelector("[data-filters]").addEventListener("change", (event) => event.currentTarget.submit());

document.querySelector("[data-select-all]")?.addEventListener("change", ({ target }) => {
  for (const box of all("[name=seen]")) box.checked = target.checked && !("crisis" in box.dataset);
});
