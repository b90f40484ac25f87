// The review page's words. A statistic has a column heading and a longer name.

const figure = (count) => count.toLocaleString("en");
const hands = (count) => `${figure(count)} ${count === 1 ? "hand" : "hands"}`;

const en = {
  yourReview: "Your review", backToTable: "← Table", from: "From", to: "To",
  results: "Results", netLine: "All, in big blinds", showdownLine: "At showdown", nonShowdownLine: "Without showdown",
  leaks: "Leaks that cost most", byPosition: "By position", opponents: "Regular opponents",
  leaksHint: "Costs are REI's estimates against the opponents' likely hands, not what the hands lost.",
  samplesHint: "Under each share: how often, of how many chances. Grey shares rest on fewer than 20.",
  review: {
    analysing: ({ analysed, total }) => `Analysing: ${figure(analysed)} of ${hands(total)}`,
    skipped: (count) => `Left out, with no hero: ${hands(count)}. Give your name at the table and import them again.`,
    none: "Import your hand histories to get a review. The samples are not counted.",
    noneInPeriod: "No hand was played in this period.",
    net: "Net", questionable: "Questionable decisions", chips: "chips", tournamentChips: "tournament chips",
    graph: (net, count) => `${net} over ${hands(count)}`,
    times: (count, priced) => (count === 1 ? "once" : `${figure(count)} times`) + (priced === count ? "" : priced ? `, ${figure(priced)} with a cost` : ", cost not known"),
    dearest: (count) => `These are the ${count} that cost most.`,
    noLeaks: "No decision was questionable.", leaksToCome: "None so far.",
    position: "Position", all: "All", name: "Name", noOpponents: "Nobody has been in ten of these hands.",
    statistics: {
      vpip: ["VPIP", "Put chips in by choice before the flop"],
      pfr: ["PFR", "Raised before the flop"],
      threeBet: ["3-bet", "Raised the first raise"],
      foldToThreeBet: ["Fold to 3-bet", "Raised first, then folded to a re-raise"],
      continuationBet: ["C-bet", "Bet the flop after making the last raise before it"],
      foldToContinuationBet: ["Fold to c-bet", "Folded to a continuation bet"],
      wentToShowdown: ["WTSD", "Went to showdown after seeing the flop"],
      wonAtShowdown: ["W$SD", "Won at showdown"],
    },
  },
};

const zh = {
  yourReview: "战绩分析", backToTable: "← 牌桌", from: "从", to: "到",
  results: "战绩", netLine: "总计（大盲）", showdownLine: "摊牌", nonShowdownLine: "未摊牌",
  leaks: "代价最大的漏洞", byPosition: "按位置", opponents: "常见对手",
  leaksHint: "代价是 REI 按对手可能的手牌估算的，不是这些牌实际输掉的筹码。",
  samplesHint: "每个比例下方是次数和机会数。灰色表示机会不足 20 次。",
  review: {
    analysing: ({ analysed, total }) => `分析中：${figure(analysed)} / ${figure(total)} 手`,
    skipped: (count) => `有 ${figure(count)} 手牌没有标明主角，未计入。请填写你在牌桌上的名字后重新导入。`,
    none: "导入你的手牌记录后即可查看分析。示例不计入。",
    noneInPeriod: "这段时间里没有牌局。",
    net: "净输赢", questionable: "存疑的决策", chips: "筹码", tournamentChips: "锦标赛筹码",
    graph: (net, count) => `${figure(count)} 手牌，${net}`,
    times: (count, priced) => `${figure(count)} 次` + (priced === count ? "" : priced ? `，其中 ${figure(priced)} 次可估算代价` : "，代价无法估算"),
    dearest: (count) => `这里是代价最大的 ${count} 手。`,
    noLeaks: "没有存疑的决策。", leaksToCome: "目前还没有。",
    position: "位置", all: "全部", name: "名字", noOpponents: "还没有人和你同桌满十手。",
    statistics: {
      vpip: ["VPIP", "翻前主动入池"],
      pfr: ["PFR", "翻前加注"],
      threeBet: ["3-bet", "对第一次加注再加注"],
      foldToThreeBet: ["遇 3-bet 弃牌", "率先加注后，面对再加注弃牌"],
      continuationBet: ["持续下注", "翻前最后加注后，在翻牌圈下注"],
      foldToContinuationBet: ["遇持续下注弃牌", "面对持续下注弃牌"],
      wentToShowdown: ["WTSD", "看到翻牌后打到摊牌"],
      wonAtShowdown: ["W$SD", "摊牌获胜"],
    },
  },
};

export const REVIEW_WORDS = { en, zh };
