// Speaks key lines through the browser's speech synthesis, for subscribers who switch it on.

const SPEECH_TAGS = { en: "en-US", zh: "zh-CN" };
const SUITS = {
  en: { "♠": " of spades ", "♥": " of hearts ", "♦": " of diamonds ", "♣": " of clubs " },
  zh: { "♠": "黑桃", "♥": "红桃", "♦": "方块", "♣": "梅花" },
};
const RANKS = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
const CARD = /(10|[2-9TJQKA])([♠♥♦♣])/g;

export class Voice {
  #isOn = false;
  #isSpeaking = false;

  /** The server says who is a subscriber. */
  canSay(narration) {
    return Boolean(narration?.voice) && "speechSynthesis" in window;
  }

  switchTo(isOn, narration) {
    this.#isOn = isOn;
    this.say(narration);
  }

  say(narration) {
    this.stop();
    if (!this.#isOn || !this.canSay(narration)) return;
    const { keyLine, locale } = narration;
    const utterance = new SpeechSynthesisUtterance(spoken(keyLine, locale));
    Object.assign(utterance, { lang: SPEECH_TAGS[locale], rate: 1.05, pitch: 0.8 });
    this.#isSpeaking = true;
    speechSynthesis.speak(utterance);
  }

  stop() {
    // The queue is the whole page's, so it is left alone unless REI has used it.
    if (this.#isSpeaking) speechSynthesis.cancel();
    this.#isSpeaking = false;
  }
}

/** Voices skip suit symbols, or read them by their Unicode names. */
function spoken(line, locale) {
  return line.replace(CARD, (_, rank, suit) =>
    locale === "zh" ? SUITS.zh[suit] + rank : (RANKS[rank] ?? rank) + SUITS.en[suit],
  );
}
