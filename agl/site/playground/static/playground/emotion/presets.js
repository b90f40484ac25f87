// One-click events: [label, tone, body].

export const PRESETS = [
  ["Kill", "good", { type: "player.kill" }],
  ["Triple kill", "good", { type: "player.kill", data: { killCount: 3 } }],
  ["Victory", "good", { type: "player.victory" }],
  ["Level 50", "good", { type: "player.levelup", data: { level: 50 } }],
  ["Rare trophy", "good", { type: "player.achievement", data: { rarity: "legendary" } }],
  ["Revived", "good", { type: "player.revived" }],
  ["Death", "bad", { type: "player.death" }],
  ["Defeat", "bad", { type: "player.defeat" }],
  ["Betrayed", "bad", { type: "player.betrayed" }],
  ["Out of ammo", "bad", { type: "player.outofresources", context: { playerHealth: 12 } }],
  ["Bitter win", "warn", { type: "player.victory", text: "that was awful, I hate this map" }],
  ["No rule for it", "warn", { type: "player.petadopted", data: { pet: "fox" } }],
];
