import { startChat } from "./chat/tab.js";
import { byId, reportingTo } from "./dom.js";
import { startEmotion } from "./emotion/tab.js";
import { startReplayer } from "./replay/tab.js";
import { Session } from "./session.js";
import { tablist } from "./widgets.js";

const guarded = (handler) => reportingTo(byId("failure"), handler);
const unstarted = new Map([
  ["replayer", startReplayer],
  ["emotion", startEmotion],
  ["chat", startChat],
]);

function goTo(game) {
  const url = new URL(location);
  url.searchParams.set("game", game);
  location.assign(url);
}

guarded(async () => {
  byId("game").onchange = (event) => goTo(event.target.value);
  const session = await Session.open();
  byId("player-id").textContent = session.playerId;
  byId("who").classList.toggle("has-model", session.hasModel);
  byId("model-state").textContent = session.hasModel
    ? "A model key is set. Calls made from here count against this game’s budgets."
    : "No model key is set, so every answer is local and free.";
  byId("reset").onclick = guarded(async () => {
    await session.asStaff("reset");
    location.reload();
  });

  const showTab = guarded((name) => {
    const url = new URL(location);
    url.searchParams.set("tab", name);
    history.replaceState(null, "", url);
    const start = unstarted.get(name);
    unstarted.delete(name);
    return start?.(session);
  });
  tablist(byId("tabs"), showTab)(new URLSearchParams(location.search).get("tab"));
})();
