// The panel's own words. REI's lines come from the server.

export const WORDS = {
  en: {
    label: "REI, the poker narrator",
    chips: "Ask REI",
    why: "Why?",
    next: "Next?",
    risk: "Risk",
    villain: "Villain",
    details: "Details",
    voice: "Voice",
    standby: "Standing by. Deal me in.",
    pending: "Linking…",
    unreachable: "Link lost. Play on while I reconnect.",
    unauthorised: "My link to this table has expired.",
    throttled: (seconds) => `Too fast for me. Back in ${seconds} s.`,
    refused: "I could not read that spot.",
    reasons: {
      no_subscription: "no plan",
      no_credits: "out of credits",
      rate_limit: "too fast",
    },
  },
  zh: {
    label: "扑克解说 REI",
    chips: "询问 REI",
    why: "为什么?",
    next: "下一步?",
    risk: "风险",
    villain: "对手画像",
    details: "详情",
    voice: "语音",
    standby: "待机中，等你开局。",
    pending: "连接中…",
    unreachable: "链路中断。你先打，我正在重连。",
    unauthorised: "我与牌桌的连接已过期。",
    throttled: (seconds) => `节奏太快，${seconds} 秒后恢复。`,
    refused: "这个局面我没能读懂。",
    reasons: {
      no_subscription: "未订阅",
      no_credits: "点数已用完",
      rate_limit: "请求过快",
    },
  },
};

/** "zh-CN" is Chinese, and a language that REI lacks is English. */
export function languageOf(tag) {
  const [language] = tag.toLowerCase().split(/[-_]/);
  return Object.hasOwn(WORDS, language) ? language : "en";
}
