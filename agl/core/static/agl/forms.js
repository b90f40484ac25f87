// A second click would replace the first one's answer, which may show a new key only once.

const PAUSE_MS = 3000; // a form that starts a download stays on the page, and can be sent again
const sentAt = new WeakMap();

window.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method")?.toLowerCase() !== "post") return;
  if (event.timeStamp - sentAt.get(form) < PAUSE_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});
