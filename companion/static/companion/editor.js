// The character editor's tabs, its list of occasions, and the chat beside it.

import "../agl/swap.js";

const byId = (id) => document.getElementById(id);
const tabs = [...document.querySelectorAll(".companion-editor [role=tab]")];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));
const occasions = [...document.querySelectorAll("#lines details")];

function show(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.classList.toggle("agl-primary", tab === chosen);
    panelOf(tab).hidden = tab !== chosen;
  }
  sessionStorage.setItem(`tab:${location.pathname}`, tabs.indexOf(chosen));
}

function filter() {
  const words = byId("lines-search").value.trim().toLowerCase();
  for (const box of occasions) {
    const text = `${box.querySelector("summary").textContent} ${box.querySelector("textarea").value}`;
    box.hidden =
      box.dataset.language !== byId("lines-language").value ||
      (byId("lines-missing").checked && !("missing" in box.dataset)) ||
      !text.toLowerCase().includes(words);
  }
}

function openOccasion(box) {
  show(tabs.find((tab) => panelOf(tab).contains(box)));
  byId("lines-language").value = box.dataset.language;
  byId("lines-search").value = "";
  byId("lines-missing").checked = false;
  filter();
  box.open = true;
  box.scrollIntoView({ block: "center" });
  box.querySelector("textarea").focus({ preventScroll: true });
}

const faulty = tabs.filter((tab) => panelOf(tab).querySelector(".errorlist, .errors"));
for (const tab of faulty) tab.append(" ⚠");
for (const tab of tabs) tab.addEventListener("click", () => show(tab));
show(faulty[0] ?? tabs[sessionStorage.getItem(`tab:${location.pathname}`)] ?? tabs[0]);

if (occasions.length) {
  for (const id of ["lines-language", "lines-search", "lines-missing"]) byId(id).addEventListener("input", filter);
  byId("lines-search").addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  byId("lines-language").value = document.querySelector("[data-faulty]")?.dataset.language ?? "en";
  filter();
}

// Once the theme has shown the page.
addEventListener("load", () => document.querySelector("details [role=alert]")?.scrollIntoView({ block: "center" }));

byId("chat")?.addEventListener("swapped", () => {
  const [lines, input] = [byId("chat-lines"), byId("id_chat-text")];
  if (lines.querySelector("[data-answered]") && !lines.querySelector(".agl-notice")) input.value = "";
  lines.scrollTop = lines.scrollHeight;
  input.focus();
});
byId("chat-clear")?.addEventListener("click", () => byId("chat-lines").replaceChildren());
byId("chat")?.addEventListener("click", (event) => {
  const box = event.target.hash && byId(decodeURIComponent(event.target.hash.slice(1)));
  if (!box) return;
  event.preventDefault();
  openOccasion(box);
});

// Only the character's own fields count as unsaved work.
const form = tabs[0].form;
let isEdited = faulty.length > 0 || Boolean(form.querySelector(".errornote"));
form.addEventListener("input", (event) => (isEdited ||= Boolean(event.target.name) && !event.target.closest("#chat")));
form.addEventListener("submit", () => (isEdited = false));
addEventListener("beforeunload", (event) => isEdited && event.preventDefault());
