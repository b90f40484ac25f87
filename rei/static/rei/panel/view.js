// Draws the panel. Every line is set as text, never as markup.

import { MARKUP } from "./markup.js";
import { typeIn } from "./typing.js";
import { WORDS } from "./words.js";

const SECOND_LINE_DELAY_MS = 350;

export class View {
  #root;
  #words = WORDS.en;
  #isStandingBy = true;
  #downgrade = "";

  constructor(root, { onChip, onVoice }) {
    this.#root = root;
    root.innerHTML = MARKUP;
    const sheet = this.#find("link");
    sheet.onload = sheet.onerror = () => (this.#find(".panel").hidden = false);
    sheet.href = new URL("panel.css", import.meta.url);

    for (const chip of this.#chips) {
      chip.onclick = () => onChip(isSet(chip, "aria-pressed") ? "key" : chip.dataset.view);
    }
    const [more, voice] = [this.#find(".more"), this.#find(".voice")];
    more.onclick = () => this.#expand(!isSet(more, "aria-expanded"));
    voice.onclick = () => {
      voice.setAttribute("aria-pressed", !isSet(voice, "aria-pressed"));
      onVoice(isSet(voice, "aria-pressed"));
    };
    this.offerChips(false);
  }

  setLanguage(language) {
    this.#label(language);
    if (this.#isStandingBy) this.standBy();
  }

  #label(language) {
    const words = (this.#words = WORDS[language]);
    this.#find(".panel").lang = language;
    this.#find(".panel").setAttribute("aria-label", words.label);
    this.#find(".chips").setAttribute("aria-label", words.chips);
    this.#find(".more span").textContent = words.details;
    this.#find(".voice").setAttribute("aria-label", words.voice);
    for (const chip of this.#chips) chip.textContent = words[chip.dataset.view];
  }

  standBy() {
    this.#find(".voice").hidden = true;
    this.#draw({ statusTag: "STANDBY", keyLine: this.#words.standby }, { instantly: true });
    this.#isStandingBy = true;
  }

  show(narration, { canSpeak, isSameAnswer }) {
    const isRepeat = isSameAnswer && narration.keyLine === this.#find(".key").textContent;
    const isQuiet = isRepeat || narration.speak === false;
    this.#find(".voice").hidden = !canSpeak;
    if (narration.locale in WORDS) this.#label(narration.locale);
    this.#draw(narration, { instantly: isQuiet, isSameAnswer });
    const details = this.#find(".details").hidden ? [] : (narration.details ?? []);
    if (!isRepeat) this.#announce([narration.keyLine, ...details].join(" "));
  }

  showFailure({ status, isLost, retryAfter, message }) {
    const words = this.#words;
    let keyLine = isLost ? words.unreachable : words.refused;
    if (status === 401) keyLine = words.unauthorised;
    if (status === 429) keyLine = words.throttled(retryAfter ?? 60);
    const statusTag = status === 429 ? "SYNCING" : "OFFLINE";
    this.#draw({ statusTag, keyLine, details: [message] }, { instantly: true });
    this.#announce(keyLine);
  }

  offerChips(isOffered) {
    for (const chip of this.#chips) chip.disabled = !isOffered;
  }

  setBusy(isBusy) {
    this.#find(".panel").classList.toggle("busy", isBusy);
  }

  /** Whether an Online line is on its way. */
  setPending(isPending) {
    this.#find(".panel").classList.toggle("pending", isPending);
    this.#find(".note").textContent = isPending ? this.#words.pending : this.#downgrade;
  }

  #draw(narration, { instantly, isSameAnswer = false }) {
    const wasOpen = !this.#find(".details").hidden;
    const { statusTag, keyLine, tier = "lite", nameplate = "REI", view = "key" } = narration;
    const panel = this.#find(".panel");
    const isChange = panel.dataset.status !== statusTag || panel.dataset.tier !== tier;
    if (isChange && panel.dataset.status) this.#glitch();
    Object.assign(panel.dataset, { status: statusTag, tier });
    this.#isStandingBy = false;
    this.#find(".nameplate").textContent = nameplate;
    this.#find(".tag").textContent = statusTag;
    // A player is told only the reasons that they can do something about.
    const reason = this.#words.reasons[narration.downgradeReason];
    this.#downgrade = narration.downgradeReason ? ["LITE", reason].filter(Boolean).join(" · ") : "";
    this.setPending(false);
    for (const chip of this.#chips) chip.setAttribute("aria-pressed", chip.dataset.view === view);
    typeIn(this.#find(".key"), keyLine, { instantly });
    this.#list([...(narration.details ?? []), ...(narration.analysis ?? [])], instantly);
    // Longer text opens only when it was asked for, by a chip or by the toggle.
    this.#expand(view !== "key" || (isSameAnswer && wasOpen));
  }

  #list(details, instantly) {
    const items = details.map((line, index) => {
      const item = document.createElement("li");
      typeIn(item, line, { delay: SECOND_LINE_DELAY_MS, instantly: instantly || index > 0 });
      return item;
    });
    this.#find(".details").replaceChildren(...items);
    this.#find(".more").disabled = !items.length;
  }

  #expand(isWanted) {
    const details = this.#find(".details");
    details.hidden = !(isWanted && details.childElementCount);
    this.#find(".more").setAttribute("aria-expanded", !details.hidden);
  }

  /** A screen reader hears the line once and whole, not as it is typed. */
  #announce(line) {
    this.#find(".announcer").textContent = line;
  }

  #glitch() {
    const panel = this.#find(".panel");
    panel.classList.remove("glitch");
    panel.getBoundingClientRect(); // a reflow, so that the animation starts again
    panel.classList.add("glitch");
  }

  get #chips() {
    return this.#root.querySelectorAll(".chips button");
  }

  #find(selector) {
    return this.#root.querySelector(selector);
  }
}

function isSet(element, attribute) {
  return element.getAttribute(attribute) === "true";
}
