// The replayer's own words, in REI's two languages.

import { languageOf } from "../../rei/panel/words.js";
import { REVIEW_WORDS } from "./review/words.js";

const en = {
  hero: "Watch as", spectator: "Spectator", table: "Table", pot: "Pot", mainPot: "Main", sidePot: "Side",
  first: "First step (Home)", back: "Back (←)", play: "Play or pause (Space)", forward: "Forward (→)",
  last: "Last step (End)", seek: "Step", hands: "Hands", moves: "Action", whatIf: "What if", report: "Report",
  drop: "Drop a hand history, or choose files", formats: "PokerStars, GGPoker, Open Hand History, PHH or HandSpec",
  paste: "Paste one instead", history: "Hand history", import: "Import", samples: "Samples",
  importing: "Reading…", noHands: "There is no hand in that.", more: "Show more",
  imported: (count) => `Imported: ${count}`,
  stored: "Your hands",
  rejected: (count) => `Rejected: ${count}`,
  hand: (id) => (id ? `Hand ${id}` : "Imported hand"),
  players: (count) => `${count} players`,
  dealer: "Dealer", hidden: "Hidden card", toAct: "To act", allIn: "All in", returned: "Returned",
  suits: { s: "spades", h: "hearts", d: "diamonds", c: "clubs" },
  streets: { PREFLOP: "Preflop", FLOP: "Flop", TURN: "Turn", RIVER: "River", SHOWDOWN: "Showdown" },
  actions: { FOLD: "Fold", CHECK: "Check", CALL: "Call", BET: "Bet", RAISE: "Raise to", ALLIN: "All in" },
  instead: "Choose another action", amount: "Amount", noAction: "Nobody acts in this hand.",
  then: (name) => `Then ${name}…`,
  deal: "Deal the next card",
  stops: {
    next_card: "This round of betting is over.",
    no_card: "It stops here: the real hand never dealt the next card.",
    showdown: "It stops here: the betting is over, and a what-if turns no cards over.",
    hand_over: "The hand is over.",
  },
  played: "As played", leaveBranch: "↩ Real hand", action: "Action", stack: "Stack left",
  price: "Pot odds", priceOffered: "Odds offered", foldsNeeded: "Folds a bluff needs",
  decisions: "Decisions", keyDecision: "key", askReport: "Ask REI for the report",
  reportHint: "Each street, and each decision judged without hindsight.",
  grades: { routine: "routine", sound: "sound", close: "close", questionable: "questionable", ungraded: "ungraded" },
  againstRandom: "Equity vs random", againstRange: "Equity vs range", recommended: "REI would",
  kinds: { FOLD: "Fold", CHECK: "Check", CALL: "Call", BET: "Bet", RAISE: "Raise" },
  range: "Range", opponent: "Opponent", noRange: "There is no range to show at this step.",
  rangeHint: "Brighter hands are likelier, by REI's estimate from the actions so far. Suited hands are above the diagonal.",
  noHero: "If the file names no hero", heroName: "Your name at the table",
  ...REVIEW_WORDS.en,
  figures: { potOdds: "Pot odds", equity: "Equity", outs: "Outs", spr: "SPR" },
  lite: "Subscribes this player", noKey: "No model key: Lite answers",
  credits: (balance) => `${balance} credits`,
};

const zh = {
  hero: "观看视角", spectator: "旁观者", table: "牌桌", pot: "底池", mainPot: "主池", sidePot: "边池",
  first: "第一步 (Home)", back: "上一步 (←)", play: "播放或暂停 (空格)", forward: "下一步 (→)",
  last: "最后一步 (End)", seek: "进度", hands: "牌局", moves: "行动", whatIf: "假如", report: "复盘",
  drop: "拖入手牌记录，或选择文件", formats: "PokerStars、GGPoker、Open Hand History、PHH 或 HandSpec",
  paste: "改为粘贴", history: "手牌记录", import: "导入", samples: "示例",
  importing: "读取中…", noHands: "其中没有牌局。", more: "显示更多",
  imported: (count) => `已导入：${count}`,
  stored: "你的牌局",
  rejected: (count) => `未能导入：${count}`,
  hand: (id) => (id ? `牌局 ${id}` : "导入的牌局"),
  players: (count) => `${count} 人`,
  dealer: "庄家", hidden: "暗牌", toAct: "行动中", allIn: "全下", returned: "退回",
  suits: { s: "黑桃", h: "红桃", d: "方块", c: "梅花" },
  streets: { PREFLOP: "翻牌前", FLOP: "翻牌", TURN: "转牌", RIVER: "河牌", SHOWDOWN: "摊牌" },
  actions: { FOLD: "弃牌", CHECK: "过牌", CALL: "跟注", BET: "下注", RAISE: "加注到", ALLIN: "全下" },
  instead: "换一个行动", amount: "金额", noAction: "这手牌里没有人行动。",
  then: (name) => `接着，${name}…`,
  deal: "发下一张牌",
  stops: {
    next_card: "本轮下注结束。",
    no_card: "到此为止：实战没有发出下一张牌。",
    showdown: "到此为止：下注已经结束，假设的牌局不会亮牌。",
    hand_over: "这手牌结束了。",
  },
  played: "实战", leaveBranch: "↩ 回到实战", action: "行动", stack: "剩余筹码",
  price: "底池赔率", priceOffered: "给对手的赔率", foldsNeeded: "诈唬所需弃牌率",
  decisions: "决策", keyDecision: "关键", askReport: "请 REI 深度复盘",
  reportHint: "逐街回顾，只凭当时已知的信息评价每个决策。",
  grades: { routine: "常规", sound: "合理", close: "两可", questionable: "存疑", ungraded: "未评" },
  againstRandom: "对随机牌胜率", againstRange: "对范围胜率", recommended: "REI 会选择",
  kinds: { FOLD: "弃牌", CHECK: "过牌", CALL: "跟注", BET: "下注", RAISE: "加注" },
  range: "范围", opponent: "对手", noRange: "这一步没有可显示的范围。",
  rangeHint: "越亮的手牌可能性越大，这是 REI 根据目前的行动做的估计。对角线上方是同花。",
  noHero: "如果记录里没有标明主角", heroName: "你在牌桌上的名字",
  ...REVIEW_WORDS.zh,
  figures: { potOdds: "底池赔率", equity: "胜率", outs: "补牌", spr: "SPR" },
  lite: "为该玩家开通订阅", noKey: "未设模型密钥：使用 Lite",
  credits: (balance) => `${balance} 点数`,
};

/** Live bindings: importers see the language last chosen. */
export let locale = "en";
export let words = en;

export function useLanguage(tag, root) {
  locale = root.lang = languageOf(tag);
  words = { en, zh }[locale];
  for (const element of root.querySelectorAll("[data-word]")) {
    element.textContent = words[element.dataset.word];
  }
  for (const element of root.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", words[element.dataset.label]);
    if (element.matches("button, select")) element.title = words[element.dataset.label];
  }
}

export function chips(amount) {
  const digits = Number.isInteger(amount) ? 0 : 2;
  return amount.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: 2 });
}

export function netOf(amount) {
  return (amount > 0 ? "+" : amount < 0 ? "−" : "") + chips(Math.abs(amount));
}

export function blinds(amount) {
  const size = Math.abs(amount).toLocaleString("en", { maximumFractionDigits: 1 });
  return `${amount > 0 ? "+" : amount < 0 ? "−" : ""}${size} bb`;
}

/** "Raise to 300". A call is named by what it adds, where that is known. */
export function actionOf({ actionType, amount, amountTo, allIn }) {
  if (allIn) return `${words.allIn} ${chips(amountTo)}`;
  const size = { CALL: amount, BET: amountTo, RAISE: amountTo }[actionType];
  return size ? `${words.actions[actionType]} ${chips(size)}` : words.actions[actionType];
}
