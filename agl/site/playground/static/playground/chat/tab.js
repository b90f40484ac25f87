// The chat tab: talk to Mari, and watch readings, affection and loops.

import { Curl } from "../curl.js";
import { byId, fill, h, onSubmit, reportingTo } from "../dom.js";
import { Face } from "../face.js";
import { signed, spaced, toneOf } from "../widgets.js";
import { badgesOf, loopView, readingView } from "./reading.js";

const SUGGESTIONS = [
  "Thanks for waiting up for me.",
  "What's your favourite ramen?",
  "It's not like I missed you or anything.",
  "You're useless.",
  "Sorry, that was unfair.",
  "べ、別に会いたかったわけじゃないし",
  "じゃあな",
];
const SOURCES = { llm: "Claude", template: "template", safety: "safety reply" };
const LEDGER_ROWS = 6;
const BLEND_MS = 450;

export function startChat(session) {
  return new ChatTab(session).start();
}

class ChatTab {
  #face = new Face(byId("mari-face"));
  /** Lines go one at a time, as in a conversation. */
  #queue = Promise.resolve();

  constructor(session) {
    this.session = session;
    this.curl = new Curl(byId("chat"), session);
  }

  start() {
    const suggestion = (text) => h("button", { onclick: () => this.#say(text) }, text);
    fill(byId("suggestions"), SUGGESTIONS.map(suggestion));
    onSubmit(byId("say"), ({ text }) => {
      byId("say").reset();
      this.#say(text);
    });
    return this.#showAffection();
  }

  #say(text) {
    const mine = h("div.turn.mine", h("p.bubble", text));
    const hers = h("div.turn.hers", h("p.bubble.waiting", { "aria-hidden": true }, "•••"));
    byId("log").append(mine, hers);
    scrollLog();
    this.#queue = this.#queue.then(guarded(() => this.#send(text, mine, hers)));
  }

  async #send(text, mine, hers) {
    const request = { path: "companion/messages", body: { text } };
    const message = await this.session.call(request, this.curl).catch((error) => {
      mine.remove();
      hers.remove();
      byId("say").text.value ||= text; // so that nothing typed is lost
      throw error;
    });
    const { reply, crisis_contacts: contacts } = message;
    const inspect = () => this.#inspect(text, message, mine);
    mine.append(h("button.badges", { onclick: inspect, title: "Show this reading" }, badgesOf(message)));
    fill(
      hers,
      h("p.bubble", reply.text),
      h("p.hint", `${reply.emotion} · ${SOURCES[reply.source]}`),
      contacts && !reply.text.includes(contacts) && h("p.problem", contacts),
    );
    this.#face.blendTo(this.session.expressions[reply.emotion] ?? {}, reply.emotion, BLEND_MS);
    byId("mari-state").textContent = `An AI character · ${reply.emotion}`;
    inspect();
    scrollLog();
    await this.#showAffection();
  }

  #inspect(text, message, turn) {
    for (const each of byId("log").children) each.classList.toggle("inspected", each === turn);
    const report = guarded(async () => {
      await this.session.call({ path: `companion/messages/${message.id}/report`, body: {} }, this.curl);
      fill(button, "Sent for review").disabled = true;
    });
    const button = h("button", { onclick: report }, "Report as misread");
    fill(byId("reading"), readingView(text, message), button);
    fill(byId("loop"), loopView(message.loop));
  }

  async #showAffection() {
    const { level, stage, history } = await this.session.call({ path: this.session.about("companion", "affection") });
    byId("level").textContent = level;
    byId("stage").textContent = stage;
    byId("affection").style.setProperty("--level", `${level}%`);
    byId("affection").setAttribute("aria-valuenow", level);
    const row = ({ reason, delta }) => h("p.heading", spaced(reason), h("b", { "data-tone": toneOf(delta) }, signed(delta)));
    fill(byId("ledger"), history.slice(0, LEDGER_ROWS).map(row));
  }
}

function guarded(handler) {
  return reportingTo(byId("chat-problem"), handler);
}

function scrollLog() {
  byId("log").scrollTop = byId("log").scrollHeight;
}
