// The emotion tab: fire events, and watch the face, the mood curve and the reasoning.

import { pause } from "../../agl/client/http.js";
import { Curl } from "../curl.js";
import { byId, fill, h, onSubmit, reportingTo } from "../dom.js";
import { Face } from "../face.js";
import { meter, spaced, toneOf } from "../widgets.js";
import { answerView } from "./answer.js";
import { drawCurve } from "./curve.js";
import { PRESETS } from "./presets.js";

const MOOD_EVERY_MS = 5000;
const POLL_MS = 1000;
const MAX_POLL_MS = 5000;
const CALM = { label: "start", mood: { emotion: "neutral", valence: 0, arousal: 0 } };
const GLOWS = { good: "#3ed598", bad: "#ff5470", plain: "#8b5cf6" };

export function startEmotion(session) {
  return new EmotionTab(session).start();
}

class EmotionTab {
  #face = new Face(byId("mood-face"));
  #points = [CALM];
  #now = CALM.mood;
  #latestId = null;
  /** Requests go one at a time, so that quick clicks reach the mood in their order. */
  #queue = Promise.resolve();

  constructor(session) {
    this.session = session;
    this.curl = new Curl(byId("emotion"), session);
  }

  async start() {
    const fire = this.#inTurn((body) => this.#fire(body));
    const button = ([label, tone, body]) => h("button", { "data-tone": tone, onclick: () => fire(body) }, label);
    fill(byId("presets"), PRESETS.map(button));
    fill(byId("event-types"), this.session.eventTypes.map((value) => h("option", { value })));
    onSubmit(byId("event-form"), this.#inTurn((fields) => this.#fire(eventFrom(fields))));
    byId("custom").open = matchMedia("(width > 1100px)").matches;
    new ResizeObserver(() => this.#drawCurve()).observe(byId("curve"));
    setInterval(() => {
      if (byId("emotion").hidden || document.hidden) return;
      this.#queue = this.#queue.then(() => this.#refreshMood()).catch(() => {});
    }, MOOD_EVERY_MS);
    await this.#inTurn(() => Promise.all([this.#loadHistory(), this.#loadProfiles(), this.#refreshMood()]))();
  }

  #inTurn(handler) {
    const guarded = reportingTo(byId("emotion-problem"), handler);
    return (value) => (this.#queue = this.#queue.then(() => guarded(value)));
  }

  async #loadHistory() {
    const { results } = await this.session.call({ path: "emotion/events" });
    this.#points = [CALM, ...results.toReversed().map((event) => pointOf(event.type, event))];
    if (results.length) this.#showAnswer(results[0].type, results[0]);
    this.#drawCurve();
  }

  async #loadProfiles() {
    const { session } = this;
    const [form, path] = [byId("profile"), session.about("emotion", "profile")];
    const assigned = await session.call({ path });
    for (const [field, names] of Object.entries({ personality: session.personalities, region: session.regions })) {
      const options = names.map((value) => h("option", { value }, spaced(value)));
      fill(form[field], h("option", { value: "" }, "none"), options).value = assigned[field] ?? "";
    }
    form.onchange = this.#inTurn(() =>
      session.call({ path, method: "PUT", body: Object.fromEntries(new FormData(form)) }, this.curl),
    );
  }

  async #fire(body) {
    const answer = await this.session.call({ path: "emotion/analyze", body }, this.curl);
    this.#points.push(pointOf(body.type, answer));
    this.#showMood(answer.mood);
    this.#showAnswer(body.type, answer);
  }

  /** Follows the answer until the model has replied or failed, or another event takes its place. */
  async #showAnswer(type, answer) {
    const id = (this.#latestId = answer.id);
    for (let wait = POLL_MS; id === this.#latestId; wait = Math.min(wait * 1.2, MAX_POLL_MS)) {
      fill(byId("answer"), answerView(type, answer));
      if (answer.refinement?.status !== "pending") return;
      await pause(wait);
      answer = await this.session.call({ path: `emotion/events/${id}` }).catch(() => answer);
    }
  }

  async #refreshMood() {
    this.#showMood(await this.session.call({ path: this.session.about("emotion", "mood") }));
  }

  #showMood(mood) {
    const { emotion, intensity, transition, expression } = (this.#now = mood);
    this.#face.blendTo(expression, emotion, transition.blend_ms);
    byId("mood-face").style.setProperty("--glow", GLOWS[toneOf(mood.valence)]);
    if (byId("mood-name").textContent !== emotion) byId("mood-name").textContent = emotion;
    const change = transition.from === emotion ? "Holding" : `From ${transition.from}`;
    byId("mood-line").textContent = `Lasting mood, at ${intensity.toFixed(2)}\n${change}, ${transition.blend_ms} ms blend`;
    fill(byId("weights"), Object.entries(expression).map(([preset, weight]) => meter(preset, weight)));
    this.#drawCurve();
  }

  #drawCurve() {
    drawCurve(byId("curve"), [...this.#points, { label: "now", mood: this.#now }]);
  }
}

function pointOf(type, answer) {
  return { label: type.replace(/^player\./, ""), mood: answer.mood };
}

function eventFrom({ type, text, ...objects }) {
  const body = { type, text: text || undefined };
  for (const [name, json] of Object.entries(objects)) {
    try {
      if (json.trim()) body[name] = JSON.parse(json);
    } catch (error) {
      throw new Error(`The ${name} is not JSON: ${error.message}`);
    }
  }
  return body;
}
