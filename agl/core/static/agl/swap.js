// A button with data-swap="ID" posts its form in the background, to data-url or to the page, and the
// element with that id is replaced by the answer's. What was typed or chosen stays in the form.

const NO_ANSWER = "The server did not answer. Check that you are online and signed in, and try again.";

export async function swap(button) {
  const target = document.getElementById(button.dataset.swap);
  const body = new FormData(button.form);
  if (button.name) body.set(button.name, button.value);
  button.disabled = true;
  try {
    const response = await fetch(button.dataset.url ?? location.href, { method: "POST", body });
    const refusal = { 403: "You may not do that.", 413: "That is too large to send." }[response.status];
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const answer = page.getElementById(target.id);
    if (answer) target.replaceChildren(...answer.childNodes);
    else complain(target, refusal ?? NO_ANSWER);
  } catch {
    complain(target, NO_ANSWER);
  }
  button.disabled = false;
  target.dispatchEvent(new Event("swapped", { bubbles: true }));
}

function complain(target, textContent) {
  target.querySelector("[data-complaint]")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "agl-notice agl-bad", textContent });
  notice.dataset.complaint = "";
  target.append(notice);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-swap]");
  if (!button) return;
  event.preventDefault();
  swap(button);
});

// Inside data-swap-on-enter, Enter presses that part's button, and does not submit the form.
document.addEventListener("keydown", (event) => {
  const part = event.target.closest("[data-swap-on-enter]");
  if (!part || event.key !== "Enter" || event.isComposing || event.target.tagName !== "INPUT") return;
  event.preventDefault();
  part.querySelector("button[data-swap]").click();
});

document.addEventListener("change", () => {
  for (const stale of document.querySelectorAll("[data-clear-on-change]")) stale.replaceChildren();
});
