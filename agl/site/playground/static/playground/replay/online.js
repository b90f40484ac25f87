// The REI Online switch. A game's server would subscribe the player; here a staff view does.

import { byId } from "../dom.js";
import { words } from "./words.js";

export class OnlineSwitch {
  #box = byId("online");
  #balance = null;

  constructor({ session, panel, guarded, onChange }) {
    this.session = session;
    this.#box.checked = false; // a browser may restore it on reload
    this.#box.onchange = guarded(async () => {
      try {
        if (this.#box.checked) this.#balance = (await session.asStaff("subscribe")).balance;
      } catch (error) {
        this.#box.checked = false;
        throw error;
      }
      panel.setAttribute("tier", this.#box.checked ? "online" : "lite");
      this.draw();
      onChange();
    });
    panel.addEventListener("rei-narration", ({ detail }) => {
      this.#balance = detail.credits?.balance ?? this.#balance;
      this.draw();
    });
  }

  draw() {
    const whenOn = this.session.hasModel ? words.credits(this.#balance ?? "…") : words.noKey;
    byId("online-state").textContent = this.#box.checked ? whenOn : words.lite;
  }
}
