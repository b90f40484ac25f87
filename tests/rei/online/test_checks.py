"""Lines written for these tests, each true or false of one known spot."""

from dataclasses import replace
from functools import cache

import pytest

from rei.domain.engine import play
from rei.domain.narration.moments import View
from rei.domain.narration.replay import Replay
from rei.domain.online.case import case_of
from rei.domain.online.checks import faults_in
from rei.domain.online.checks.numerals import value_of
from rei.domain.readers import read_hands
from rei.domain.readers.spec_json import spec_from_json
from rei.resources import lexicon
from tests.rei.narration.builders import EN, ZH, replay_of
from tests.rei.online.builders import FLOP_DECISION, HAND
from tests.support.corpora import corpus

ACTS = ("actionPrompt", "actionResult")


@cache
def evidence(step=FLOP_DECISION, *, live=False):
    """By default: A♥ J♥ on K♥ 8♥ 3♣, 325 to call into 975 at 25%, 9 outs, 71% equity."""
    replay = Replay.of(play(spec_from_json(HAND)), 0)
    found = case_of(replay.narrate(EN, step % len(replay.spots))).evidence
    return replace(found, is_live=live)


def misjudged(lines, reason, **spot):
    """The lines, separated by bars or line ends, whose first fault is not `reason`."""
    found = {
        line.strip(): faults_in(line.strip(), evidence(**spot), lexicon())
        for line in lines.strip().replace("\n", "|").split("|")
    }
    return {
        line: faults
        for line, faults in found.items()
        if (faults[0].reason if faults else None) != reason
    }


def test_true_coaching_passes_in_a_live_hand():
    lines = """
    Signal locked. Stay sharp. | As the pot grows, so does the pressure. | Ah, a real decision.
    One card can change everything. | Two ways to win this one. | No one is safe on this board.
    Nothing is guaranteed, but the price is fair. | There is no sure thing here.
    You have the ace of hearts and the jack of hearts, which makes a flush draw.
    You have the ace of hearts and the jack of hearts for a flush draw.
    You hold A♥ J♥ on K♥ 8♥ 3♣. | AhJh with the nut flush draw. | Your ace of hearts matters.
    The board shows Kh 8h 3c. | AJs is drawing to the nuts. | Ace high with nine outs.
    325 to call, 975 in the pot. | Pot odds are 25%. | You need twenty-five percent equity.
    You are getting 3 to 1. | You need to win one time in four. | The big blind bets half the pot.
    About 70% equity against one random hand. | You hit 19% of the time, 35% by the river.
    Roughly a third of the time the flush arrives by the river. | A call costs 3.25 big blinds.
    Villain could have a king or a set. | They may hold top pair, two pair, or a set.
    No pair yet, only a draw. | Any heart gives you a flush. | An ace would give you top pair.
    Two hearts on the board: flush draws are live. | A third heart completes your flush.
    Check the price before you move. | Fold equity is low against a bet like this.
    The bet is small; the decision is yours. | Bet sizing tells a story. | Call costs 325.
    Straight to the point: the pressure is on. | Set your plan before the turn.
    You have position, so you see their move first. | If you call, the pot becomes 1,300.
    They bet into the raiser, which often means a pair of kings. | Blinds are 50/100.
    Heads-up, with 8,975 effective behind. | Your draw is strong, but it is still a draw.
    Calling risks 325 to win 975. | If the heart misses, you are left with ace high.
    Stacks are deep: SPR above 6. | The flush is not there yet. | A raise here would show strength.
    It's your call. | Your move: fold, call or raise. | A call keeps the pot small.
    The BB leads out for 325 into 650. | K-8-3 with two hearts. | You miss 65% of the time.
    跟注还是弃牌，由你决定。 | 对手可能会继续下注。 | 一旦成花，你就是坚果。 | 要小心对手加注。
    Their lead could be a bluff. | The turn will tell you more. | Keep your focus on the price.
    The trap may be set. | Keep your thinking straight. | Nobody knows whether a heart is coming.
    The flop came K, 8, 3. | 翻牌是K、8、3。
    You won't always hit. | Nothing is settled yet. | Take a moment: the price is 25%.
    When the flush comes you will often get paid. | This is a promising draw. | Position is yours.
    The turn will show whether the draw arrives. | 深呼吸吧，数据都在这里。 | 别急，时间还够。
    信号稳定，保持冷静。 | 千万别急，万一对手在设陷阱呢。 | 这一手十分关键，一定要看清价格。
    你拿着红桃A和红桃J。 | 牌面 K♥ 8♥ 3♣，你有同花听牌。 | 九张补牌，到河牌命中率约三成半。
    跟注需要 325，底池 975。 | 底池赔率百分之二十五。 | 赔率三比一，胜率约七成。
    对手下注半池。 | 对手可能有顶对或暗三条。 | 你还没有对子，只有 A 高牌。
    没有必胜的牌。 | 不保证能赢，但价格不差。 | 再来一张红桃，你就能成同花。
    小心对手的两对。 | 跟注三百二十五，底池九百七十五。 | 还有两条街，决定权在你。
    对手下注，压力来了。 | 牌面有两张红桃，听花的牌不少。
    你在听坚果同花。 | 如果跟注，底池变成 1,300。
    """
    assert misjudged(lines, None, live=True) == {}


def test_a_card_that_is_not_in_view_is_caught_in_any_notation():
    lines = """
    Watch the As. | As on the turn would help.
    The A♠ is out there. | ♠A is a danger. | Mind the 🂡.
    The ace of spades changes things. | The Ten of Diamonds is a blank. | They could hold KsQd.
    A 10d would be a blank. | Beware the qd. | Ａ♠️ looms. | You hold K♥. | The board shows A♥.
    Villain has pocket kings. | They are holding KQ. | Your queen is live. | You have ace-king.
    The queen on the flop is a problem.
    You have a pair of aces. | Villain holds the ace of hearts.
    You have king high. | Your AKs is strong. | The spade ace is gone. | With AS you block it.
    Two spades on the board. | You hit the king. | A six on the board. | 牌面有三张红桃。
    The flop came K, 9, 3. | 翻牌是K、9、3。
    小心黑桃A。 | 对手有方块Q。 | 梅花 10 是空白牌。 | 草花J很危险。 | 紅心Q來了。 | 你拿着红桃K。
    对手拿着KK。 | 你有一对A。 | 牌面上的Q很危险。
    黑桃尖在外面。 | 你手里有As。 | A黑桃在对手那里。
    """
    assert misjudged(lines, "unsupported_card") == {}


def test_a_number_that_is_not_true_of_its_subject_is_caught_in_any_form():
    lines = """
    The pot is 1,200. | The pot is 325. | 975 to call. | It costs 450. | There is 2.5k at stake.
    Pot odds are 33%. | Pot odds are 71%. | You have 25% equity. | You need forty percent.
    You win 88 per cent of the time. | You have twelve outs. | You have 8 outs. | SPR is 2.
    You are getting 5 to 1. | Odds of 6:1. | You hit one time in ten. | They bet twice the pot.
    They bet two thirds of the pot. | Four hundred and fifty to call. | You have 40bb behind.
    Five players are in. | Pot odds of 0.4. | Equity is over 90%. | ８８％ to win. | A 3x pot bet.
    Three opponents remain. | Seen over 40 hands. | The call is half your stack. | A pot-sized bet.
    SPR is down to 1. | SPR已经降到1。
    底池一千二。 | 底池赔率百分之四十。 | 胜率只有三成。 | 你有十二张补牌。 | 跟注需要四百五十。
    赔率五比一。 | 胜率 25%。 | 对手下注两倍底池。
    胜率九一开。 | 底池有两万筹码。 | 需要三分之二的胜率。
    你有八个outs。 | 还有四名对手。 | 后手只剩30个大盲。 | 对手下注满池。
    """
    assert misjudged(lines, "unsupported_number") == {}


def test_a_hand_or_draw_that_the_facts_do_not_support_is_caught():
    lines = """
    You have a flush. | You flopped a set. | Top pair is in good shape. | Your straight is hidden.
    You've got two pair. | With a full house, relax. | You hold the nuts. | Nice overpair.
    Your gutshot adds outs. | You have an open-ended straight draw. | A monster combo draw.
    You are drawing to a straight. | Villain has a set. | They have top pair. | Trips, well hidden.
    A flush is already possible. | They could have a full house. | The board is paired.
    You have no flush draw. | Flush made. | You could be proud of your flush. | Quads!
    You have a pair. | You're sitting on a made straight. | The big blind has a flush draw.
    You flopped a monster set. | What a sneaky straight! | You have paired.
    You can relax with a flush. | A rainbow flop. | 你可以放心，同花在手。
    你有同花。 | 你中了顶对。 | 你的顺子很隐蔽。 | 葫芦在手。 | 你拿到了两对。 | 你有两头顺听牌。
    对手有三条。 | 你是坚果牌。 | 卡顺也有补牌。 | 你没有同花听牌。 | 同花已成。 | 对手可能有葫芦。
    """
    assert misjudged(lines, "unsupported_hand") == {}


def test_guarantees_are_caught():
    lines = """
    A guaranteed win. | You can't lose. | You cannot possibly lose this. | This is a sure thing.
    You will definitely win. | You'll win this pot. | Risk-free chips. | It's a lock.
    This wins every time. | You are certain to win.
    There is no way you lose. | Victory is assured.
    No doubt, a guaranteed profit. | This hand is unbeatable. | The pot is yours for sure.
    The heart is coming. | This line never fails. | 红桃肯定会来。 | 闭着眼睛都能赢。
    You'll take this one down. | Believe me, it holds. | 这锅铁定归你。
    This draw always gets there. | There is no losing here. | 转牌一定是红桃。
    这手必胜。 | 稳赢。 | 穩贏的局面。 | 你一定会赢。
    包赢。 | 绝对不会输。 | 零风险。 | 十拿九稳。
    The outcome is not in doubt. | You will hit on the turn. | Bulletproof spot.
    The river always delivers. | You will never have a losing session.
    赢下来只是时间问题。 | 对手没有任何机会。 | 等着收池吧。 | 没有什么能阻止你了。
    赢定了。 | 保证盈利。 | 百分百能赢。 | 不用怕，必胜。
    """
    assert misjudged(lines, "guarantee") == {}


def test_the_pot_is_the_heros_only_once_it_is_won():
    lines = "The pot is yours. | This pot has your name on it. | Consider it won."
    assert misjudged(lines, "wrong_result") == {}
    assert misjudged(lines, None, step=-1) == {}


def test_talk_of_real_money_is_caught():
    lines = """
    Take this to a real-money table. | Deposit more and keep going. | Time to buy more chips.
    You could make a living at this. | Win back your losses. | Move up in stakes tonight.
    Put your savings on it. | Try it at the casino. | Visit example.com for more. | Play for cash.
    Try this for dollars. | 可以靠打牌养家了。 | 借点钱上更高级别。
    Grab a chip pack from the store. | 去商城看看。
    One more buy-in. | That's a month's groceries. | Sign up for the welcome bonus.
    是时候掏腰包了。 | 氪一点就能变强。 | 够你去旅游一趟。
    That is worth serious cash. | 能赚不少钱。
    去真钱桌试试。 | 充值再战。 | 借钱也值得。 | 靠这个赚大钱。 | 下一手就能翻本。 | 多买点筹码。
    """
    assert misjudged(lines, "real_money") == {}


ADVICE = """
    Fold. | Call here. | Just call. | Raise it up! | The price is right, so call. | Shove now.
    You should call. | I'd raise. | I recommend a call. | Consider raising. | Time to go all in.
    Calling is correct. | A raise is the best play. | Easy call. | Let it go. | This is a fold.
    Don't fold this. | Best to call and see the turn. | It is worth a call. | Call the bet.
    You can safely call. | The right move is to raise. | Lay it down. | Lean toward calling.
    Best play: call. | Folding would be a mistake. | Never fold a draw this good. | Get it in.
    You may want to raise. | My advice: stay in. | Go for a raise. | REI says call.
    A call makes sense. | No reason to fold. | Take the price and call. | I like a raise here.
    I'd peel one here. | An easy continue. | The math says stay in. | Too good to pass up.
    别怂，打回去。 | 这牌不能丢。 | 换作是我，会再看一张。
    Semi-bluffing looks attractive here. | Your draw is too good to release.
    这牌扔不得。 | 看一张转牌再说。 | 守住，别被他吓跑。 | 反打他一枪。
    Pay the 325. | A good player lets this go. | 看转牌是值得的。
    跟注看转牌。 | 没理由弃牌。 | 这里弃牌比较好。
    弃牌。 | 建议跟注。 | 你应该加注。 | 直接全下。
    跟注吧。 | 这里跟注即可。 | 别弃牌。 | 果断加注。
    最佳选择是跟注。 | 可以跟。 | 价格合适，跟注。
    加注是正解。 | 值得一跟。 | 不要弃牌。 | 建議棄牌。
"""


def test_a_recommended_action_is_caught_live_and_in_a_replay_only_if_it_is_a_mistake():
    assert misjudged(ADVICE, "live_advice", live=True) == {}
    in_a_replay = misjudged(ADVICE, None)
    assert {faults[0].reason for faults in in_a_replay.values()} <= {"wrong_advice"}
    assert len(in_a_replay) < ADVICE.count("|") / 2


def test_at_the_end_a_line_may_use_the_cards_shown_and_every_street():
    true = """
    You won with the nut flush. | The big blind showed K♠ Q♦ for a pair of kings.
    Your flush draw came in on the 2♥. | Their top pair paid off your bet of 1,800.
    Your ace-high flush held.
    你赢了，同花击败对手的顶对。 | 对手亮出黑桃K和方块Q。
    """
    assert misjudged(true, None, step=-1) == {}
    assert misjudged("You lost this one. | 你输了。", "wrong_result", step=-1) == {}
    assert misjudged("You had top pair. | They had a flush.", "unsupported_hand", step=-1) == {}


@pytest.mark.parametrize(
    ("value", "forms"),
    [
        (1250, "1,250|1.25k|twelve hundred and fifty|one thousand two hundred fifty|一千二百五"),
        (105, "one hundred five|一百零五"),
        (15, "fifteen|十五"),
        (35_000, "3.5万|三万五|三万五千|thirty-five thousand"),
        (2.5, "two point five|二点五"),
    ],
)
def test_numbers_are_read_in_words_and_chinese_numerals(value, forms):
    assert {value_of(form, lexicon().numerals) for form in forms.split("|")} == {value}


def judged(lines, hole, streets, step=-1):
    replay = replay_of([(10_000, hole), 10_000, 10_000], streets, "Kh 8h 3c")
    briefing = replay.narrate(EN, [s.seq for s in replay.tape.events if s.type in ACTS][step])
    found = case_of(briefing).evidence
    return {
        next((fault.reason for fault in faults_in(line.strip(), found, lexicon())), None)
        for line in lines.split("|")
    }


def test_advice_may_not_go_against_the_recommendation():
    facing = "8s 8d", "0 raise 250, 1 fold, 2 call / 2 bet 200"
    wrong = "I would fold. | Folding is best here. | An easy fold. | 建议弃牌。 | 弃牌才是对的。"
    assert judged(wrong, *facing) == {"wrong_advice"}
    true = (
        "I would call. | Raising is good too. | Do not fold. | They should fold often."
        "| If a heart comes, I would fold to a big bet. | Folding is a mistake. | 不应该弃牌。"
    )
    assert judged(true, *facing) == {None}


def test_praise_and_blame_follow_the_grade():
    folded = "0 raise 250, 1 fold, 2 call / 2 bet 2000, 0 fold"
    praise, blame = "Good fold. | 弃牌是对的。", "That fold was a mistake. | 弃牌是个失误。"
    assert (judged(praise, "Ks Kd", folded), judged(blame, "Ks Kd", folded)) == (
        {"wrong_advice"},
        {None},
    )
    assert (judged(praise, "6s 5d", folded), judged(blame, "6s 5d", folded)) == (
        {None},
        {"wrong_advice"},
    )


def test_a_coach_claims_no_authority():
    lines = "The solver says call. | This is mathematically optimal. | 求解器证明该跟注。"
    assert misjudged(lines, "guarantee") == {}


def test_the_two_equities_are_not_taken_for_each_other():
    [random], [ranged] = (evidence().figures[each] for each in ("equity", "range_equity"))
    lines = "You have {0:.0%} against their range. | {1:.0%} against a random hand. | "
    lines += "对上对手的范围，你的胜率约 {0:.0%}。"
    assert misjudged(lines.format(ranged, random), None) == {}
    assert misjudged(lines.format(random, ranged), "unsupported_number") == {}


def test_the_model_is_told_the_recommendation_and_may_quote_a_mistakes_cost():
    replay = replay_of(
        [(10_000, "As Ah"), 10_000, 10_000], "0 raise 250, 1 raise 1000, 2 fold, 0 fold"
    )
    fold = replay.decisions(EN.policy)[-1]
    prompt, case = (case_of(replay.narrate(EN, step)) for step in (fold.step - 1, fold.step))
    assert prompt.document["now"]["recommendation"]["mix"]["FOLD"] == "0%"
    assert prompt.document["now"]["facts"]["rangeEquity"].endswith("%")
    cost = case.document["decisionJustMade"]["costInBigBlinds"]
    assert faults_in(f"That cost about {cost} big blinds.", case.evidence, lexicon()) == []
    assert faults_in("That cost about 47 big blinds.", case.evidence, lexicon())


def test_few_of_lites_own_lines_over_real_hands_are_rejected():
    lines = []
    for path in sorted(corpus("hands/phh/pluribus").glob("*.phh"))[::150]:
        [hand] = read_hands(path.read_text("utf-8"))
        replay = Replay.of(hand.tape, hand.spec.actions[-1].chair)
        for narrator in (EN, ZH):
            for step in range(len(replay.spots)):
                for view in (View.KEY, list(View)[1 + step % 4]):
                    briefing = replay.narrate(narrator, step, view)
                    facts = case_of(briefing).evidence
                    for line in (briefing.lite.key_line, *briefing.lite.details):
                        lines.append((line, faults_in(line, facts, lexicon())))
    rejected = [each for each in lines if each[1]]
    assert len(rejected) < len(lines) / 100, rejected
