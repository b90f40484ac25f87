// The chat tab: talk to a character, play beside her, and watch what she makes of it.

import { Curl } from "../curl.js";
import { byId, fill, h, onSubmit, reportingTo } from "../dom.js";
import { PRESETS } from "../emotion/presets.js";
import { Face } from "../face.js";
import { badge, signed } from "../widgets.js";
import { badgesOf, loopView, readingView } from "./reading.js";
import { showAffection, showMemories } from "./standing.js";
import { append, characterTurn, gameNote, playerTurn, scrollToEnd, setBadges, waitingTurn } from "./transcript.js";

const SUGGESTIONS = [
  "I have a cat called Miso.",
  "What's my cat called?",
  "What's your favourite ramen?",
  "It's not like I missed you or anything.",
  "You're useless.",
  "Sorry, that was unfair.",
  "べ、別に会いたかったわけじゃないし",
  "じゃあな",
];
const EVENTS = [["Session start", "info", { type: "player.sessionstart" }], ...PRESETS.slice(0, 9)];
const DEFAULT_CHARACTER = "mari";
const HISTORY_LINES = 200;
const BLEND_MS = 450;

export function startChat(session) {
  return new ChatTab(session).start();
}

class ChatTab {
  #face = new Face(byId("character-face"));
  /** Actions go one at a time, as in a conversation. */
  #queue = Promise.resolve();
  /** The id of each action whose answer never came. */
  #unanswered = new Map();

  constructor(session) {
    this.session = session;
    this.curl = new Curl(byId("chat"), session);
    const wanted = new URLSearchParams(location.search).get("character");
    this.character = Object.hasOwn(session.characters, wanted) ? wanted : DEFAULT_CHARACTER;
    this.name = session.characters[this.character];
  }

  start() {
    const option = ([value, name]) => h("option", { value }, name);
    fill(byId("character"), Object.entries(this.session.characters).map(option)).value = this.character;
    byId("character").onchange = ({ target }) => {
      const url = new URL(location);
      url.searchParams.set("character", target.value);
      location.assign(url);
    };
    byId("character-face").dataset.character = this.character;
    const suggestion = (text) => h("button", { onclick: () => this.#say(text) }, text);
    fill(byId("suggestions"), SUGGESTIONS.map(suggestion));
    const event = ([label, tone, body]) =>
      h("button", { "data-tone": tone, onclick: () => this.#inTurn(() => this.#play(label, body)) }, label);
    fill(byId("chat-events"), EVENTS.map(event));
    byId("gift").onclick = () => this.#inTurn(() => this.#give());
    byId("say").text.placeholder = `Say something to ${this.name}`;
    onSubmit(byId("say"), ({ text }) => {
      byId("say").reset();
      this.#say(text);
    });
    return this.#inTurn(() => this.#loadHistory());
  }

  #inTurn(action) {
    const withRefresh = async () => {
      await action();
      await this.#refresh();
    };
    return (this.#queue = this.#queue.then(guarded(withRefresh)));
  }

  /** Calls `send` with a new id, or with the last one if that answer was lost, so that it counts once. */
  async #once(action, send) {
    const id = this.#unanswered.get(action) ?? crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    this.#unanswered.set(action, id);
    const answer = await send(id);
    this.#unanswered.delete(action);
    return answer;
  }

  #get(route, query = {}) {
    return this.session.call({ path: this.session.about("companion", route), query: { character: this.character, ...query } });
  }

  #post(route, body) {
    return this.session.call({ path: `companion/${route}`, body: { ...body, character: this.character } }, this.curl);
  }

  async #loadHistory() {
    const { results } = await this.#get("messages", { limit: HISTORY_LINES });
    const turnOf = (line) => {
      if (line.speaker !== "player") return characterTurn(line, { isReaction: Boolean(line.event) });
      const turn = playerTurn(line.text);
      const inspect = async () => this.#inspect(line.text, await this.session.call({ path: `companion/messages/${line.id}` }), turn);
      setBadges(turn, badge("reading"), guarded(inspect));
      return turn;
    };
    byId("log").firstElementChild.after(...results.toReversed().map(turnOf)); // before any line typed meanwhile
    scrollToEnd();
    const last = results.find((line) => line.emotion);
    if (last) this.#feel(last.emotion);
  }

  #say(text) {
    const [mine, waiting] = [playerTurn(text), waitingTurn()];
    append(mine, waiting);
    this.#inTurn(async () => {
      const send = (id) => this.#post("messages", { text, message_id: id });
      const message = await this.#once(`say ${text}`, send).catch((error) => {
        mine.remove();
        waiting.remove();
        byId("say").text.value ||= text; // so that nothing typed is lost
        throw error;
      });
      waiting.replaceWith(characterTurn(message.reply, { contacts: message.crisis_contacts }));
      this.#feel(message.reply.emotion);
      this.#inspect(text, message, mine);
      scrollToEnd();
    });
  }

  async #play(label, body) {
    const { reaction } = await this.#once(`play ${label}`, (id) => this.#post("events", { ...body, event_id: id }));
    append(gameNote(reaction ? label : `${label} · ${this.name} keeps quiet`));
    if (!reaction) return;
    append(characterTurn(reaction, { isReaction: true }));
    this.#feel(reaction.emotion);
  }

  async #give() {
    const { delta } = await this.#once("gift", (reference) => this.session.asStaff("gift", { character: this.character, reference }));
    await this.#play(`A gift · ♥ ${signed(delta)}`, { type: "player.gift", data: { item: "Chocolate" } });
  }

  #feel(emotion) {
    this.#face.blendTo(this.session.expressions[emotion] ?? {}, emotion, BLEND_MS);
    byId("character-state").textContent = `An AI character · ${emotion}`;
  }

  #inspect(text, message, turn) {
    for (const each of byId("log").children) each.classList.toggle("inspected", each === turn);
    if (!turn.dataset.isRead) setBadges(turn, badgesOf(message), () => this.#inspect(text, message, turn));
    turn.dataset.isRead = "yes";
    const report = guarded(async () => {
      await this.session.call({ path: `companion/messages/${message.id}/report`, body: {} }, this.curl);
      fill(button, "Sent for review").disabled = true;
    });
    const button = h("button", { onclick: report }, "Report as misread");
    fill(byId("reading"), readingView(text, message), button);
    fill(byId("loop"), loopView(message.loop));
  }

  async #refresh() {
    const [affection, memories] = await Promise.all([this.#get("affection"), this.#get("memories")]);
    showAffection(affection);
    showMemories(memories, (memory) => this.#inTurn(() => this.#forget(memory)));
  }

  async #forget({ id }) {
    const request = { path: this.session.about("companion", `memories/${id}`), method: "DELETE" };
    await this.session.call(request, this.curl).catch((error) => {
      if (error.status !== 404) throw error; // a second click finds it gone
    });
  }
}

function guarded(handler) {
  return reportingTo(byId("chat-problem"), handler);
}
