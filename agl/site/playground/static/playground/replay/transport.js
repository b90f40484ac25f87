// The step, seek and play controls, by pointer and by keyboard.

import { byId, fill, h } from "../dom.js";
import { words } from "./words.js";

const TYPING = "input:not([type=range], [type=checkbox], [type=file]), textarea, select";
const PRESSABLE = "button, summary, a, input:not([type=range])";

export class Transport {
  #step = 0;
  #last = 0;
  #isPlaying = false;
  #timer = 0;

  /** `onSeek(step)` moves the replay. `onTick()` moves it on by one while it plays. */
  constructor({ onSeek, onTick }) {
    this.onTick = onTick;
    const seek = (step) => {
      this.pause();
      const within = Math.min(Math.max(step, 0), this.#last);
      if (within !== this.#step) onSeek(within);
    };
    const commands = {
      first: () => seek(0),
      back: () => seek(this.#step - 1),
      forward: () => seek(this.#step + 1),
      last: () => seek(this.#last),
      play: () => {
        if (this.#isPlaying) return this.pause();
        this.#setPlaying(true);
        return this.#step === this.#last ? onSeek(0) : onTick();
      },
    };
    for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
    const slider = byId("seek");
    slider.oninput = () => seek(slider.valueAsNumber);

    const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", " ": "play" };
    addEventListener("keydown", (event) => {
      const command = commands[keys[event.key]];
      if (!command || !byId("transport").offsetParent || isForSomethingElse(event)) return;
      event.preventDefault();
      command();
    });
    // Space then plays, instead of pressing again whatever was last clicked.
    addEventListener("click", (event) => {
      if (!event.detail || byId("replayer").hidden) return;
      event.composedPath().find((node) => node.matches?.("button"))?.blur();
    }, { capture: true });
  }

  draw(tape, step) {
    [this.#step, this.#last] = [step, tape.events.length - 1];
    const [slider, share] = [byId("seek"), (at) => `${(100 * at) / (this.#last || 1)}%`];
    Object.assign(slider, { max: this.#last, value: step });
    slider.style.setProperty("--played", share(step));
    const position = `${step} / ${this.#last}`;
    slider.setAttribute("aria-valuetext", `${position}, ${words.streets[tape.events[step].state.phase]}`);
    byId("position").textContent = position;
    const deals = tape.events.filter((event) => event.type === "board" && !event.run);
    fill(byId("streets"), deals.map(({ seq }) => h("i", { "--at": share(seq) })));
    if (step === this.#last) this.pause();
  }

  /** While playing, go on after this long. */
  continueIn(milliseconds) {
    clearTimeout(this.#timer);
    if (!this.#isPlaying) return;
    this.#timer = setTimeout(() => (byId("replayer").hidden ? this.pause() : this.onTick()), milliseconds);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#setPlaying(false);
  }

  #setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    byId("play").setAttribute("aria-pressed", isPlaying);
  }
}

function isForSomethingElse(event) {
  const [target] = event.composedPath();
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return true;
  return target.matches(TYPING) || (event.key === " " && target.matches(PRESSABLE));
}
