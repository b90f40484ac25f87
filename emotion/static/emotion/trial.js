// Sends the rule's form, unsaved, with an event, and shows which rule wins.

const trial = document.getElementById("trial");
const result = document.getElementById("trial-result");

async function run() {
  try {
    const body = new FormData(trial.closest("form"));
    const response = await fetch(trial.dataset.url, { method: "POST", body });
    if (!response.ok || response.redirected) throw new Error();
    result.innerHTML = await response.text();
  } catch {
    result.textContent = "The server did not answer. Check that you are online and signed in, and try again.";
  }
}

trial.querySelector("button").addEventListener("click", run);
trial.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
  event.preventDefault(); // Enter would save the rule
  run();
});
