// Shows each action as a curl line, with a way back through the last few.

import { fill, h } from "./dom.js";

const KEPT = 30;
const COPIED_MS = 1500;

export class Curl {
  #lines = [];
  #code = h("code", "Each action shows its request here.");
  #earlier = h("button.quiet", { "aria-label": "Earlier request", disabled: "" }, "‹");
  #later = h("button.quiet", { "aria-label": "Later request", disabled: "" }, "›");
  #copy = h("button.quiet", { title: "Copies the line with the token, ready to run", disabled: "" }, "Copy");

  constructor(tab, session) {
    const heading = h("div.heading", h("h2", "curl"), this.#earlier, this.#later, this.#copy);
    fill(tab.querySelector(".curl"), heading, h("pre", { tabindex: 0 }, this.#code)).lang = "en";
    this.#copy.onclick = () => this.#copyWith(session.token);
  }

  show(request) {
    this.#lines = [...this.#lines, curlOf(request)].slice(-KEPT);
    this.#turnTo(this.#lines.length - 1);
  }

  #turnTo(index) {
    this.#code.textContent = this.#lines[index];
    Object.assign(this.#earlier, { disabled: index === 0, onclick: () => this.#turnTo(index - 1) });
    Object.assign(this.#later, { disabled: index === this.#lines.length - 1, onclick: () => this.#turnTo(index + 1) });
    this.#copy.disabled = false;
  }

  async #copyWith(token) {
    const script = `AGL_TOKEN=${quoted(token)}; ${this.#code.textContent}`;
    // There is no clipboard on plain HTTP, other than on localhost.
    if (!navigator.clipboard) return void prompt("Copy this", script.replaceAll("\\\n", ""));
    await navigator.clipboard.writeText(script);
    this.#copy.textContent = "Copied";
    setTimeout(() => (this.#copy.textContent = "Copy"), COPIED_MS);
  }
}

function curlOf({ method, url, body }) {
  const verb = method === (body ? "POST" : "GET") ? "" : `-X ${method} `;
  const parts = [`curl ${verb}${quoted(url)}`, '-H "Authorization: Bearer $AGL_TOKEN"'];
  if (body instanceof FormData) {
    parts.push(...[...body].map(([name, file]) => `-F ${quoted(`${name}=@${JSON.stringify(file.name)}`)}`));
  } else if (body) {
    parts.push("-H 'Content-Type: application/json'", `-d ${quoted(JSON.stringify(body))}`);
  }
  return parts.join(" \\\n  ");
}

function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
