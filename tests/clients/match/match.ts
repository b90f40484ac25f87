import { Agl, ApiError, type EventAnswer } from "agl-client";

declare const process: { env: Record<string, string> };
const { URL: url, EXPIRED, FRESH, KEY, TABLE } = process.env;

let renewals = 0;
const agl = new Agl({ url, token: EXPIRED, getToken: async () => (renewals++, FRESH) });
const server = new Agl({ url, token: KEY, maxQueued: 1 });
const failure = (request: Promise<unknown>) => request.catch((error) => error) as Promise<ApiError>;

let answered = 0;
const data = { n: 0, "a note": '日本語 "<b>"\n' };
for (; data.n < 60; data.n++) {
  agl.event({ type: "player.kill", data }).then(() => answered++);
  await new Promise((resolve) => setTimeout(resolve, 25));
}
await agl.flush();

const refused = await failure(agl.event({ type: "player.kill", data: { killCount: "lots" } }));
const reacted = await agl.react({ type: "player.kill", data: { killCount: 3 } });
const chat = await agl.chat({ text: "Did you see that?" });
const gift = server.changeAffection("p1", { delta: 5, reason: "gift" });
const overflow = await failure(server.changeAffection("p1", { delta: 5, reason: "gift" }));
const { delta } = await gift;
const narration = await agl.narrate(JSON.parse(TABLE));
let first!: Promise<EventAnswer>;
const refined = await new Promise<EventAnswer>((resolve) => {
  first = agl.event({ type: "egg.hatched", event_id: "egg-1" }, resolve);
});

console.log(
  JSON.stringify({
    answered,
    renewals,
    refused: refused.attr,
    reacted_to: reacted.event.emotion,
    reply: chat.reply?.text,
    gift: delta,
    level: (await agl.affection("p1")).level,
    pot_odds: narration.facts.potOdds,
    first: (await first).emotion,
    refined: refined.emotion,
    overflow: overflow.code,
    has_socket: agl.transport === "socket",
  }),
);
agl.close();
server.close();

// @ts-expect-error An event needs a type.
export const wrong = () => agl.event({ data: {} });
