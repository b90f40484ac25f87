import json
from dataclasses import dataclass

import pytest

from companion.domain.reading import Correction, FarewellType, Polarity
from companion.reader import Adaptation, line_key, read
from companion.reader.examples import labelled_lines
from companion.reader.learning import LineVerdict, TooFewVerdictsError, regression_set, retrain

JA_THINGS = """
宿題 料理 掃除 洗濯 買い物 散歩 勉強 読書 練習 運転 作文 絵 歌 写真 手紙 日記 計画
説明 返事 挨拶 発表 冗談 衣装 髪型 部屋 庭 机 鞄 靴 帽子 時計 眼鏡 話 声 字 文章
作戦 答え 質問 意見
"""
EN_THINGS = """
homework cooking drawing song letter diary plan answer joke outfit haircut room garden desk bag
hat watch story voice essay speech poem photo idea question recipe painting dance report map
list schedule playlist costume website video poster sketch review summary
"""


@dataclass
class Phrasing:
    frames: list[str]
    correction: Correction

    def lines(self):
        things = (EN_THINGS if self.frames[0].isascii() else JA_THINGS).split()
        return [self.frames[i % len(self.frames)].format(it) for i, it in enumerate(things)]

    def verdicts(self):
        return [LineVerdict(text, self.correction) for text in self.lines()[:32]]

    def unseen(self):
        return self.lines()[32:]


TSUNDERE, GENUINE = Correction(is_tsundere=True), Correction(is_tsundere=False)
PHRASINGS = {
    "ja, tsundere": Phrasing(["{}の件、百点満点中三点ね", "その{}は百点満点中三点よ"], TSUNDERE),
    "en, tsundere": Phrasing(["Your {} gets three stars.", "Three stars for the {}."], TSUNDERE),
    "ja, genuine": Phrasing(
        ["しょうがないから{}は査定してあげる", "{}くらいなら査定してあげるわよ"], GENUINE
    ),
    "en, genuine": Phrasing(
        [
            "Hmph. I suppose I can audit your {}, dummy.",
            "Hmph. Fine, I can audit your {}, you dummy.",
        ],
        GENUINE,
    ),
    "ja, sentiment": Phrasing(
        ["その{}、えぐいて", "今日の{}えぐいな"], Correction(sentiment=Polarity.POSITIVE)
    ),
    "en, sentiment": Phrasing(
        ["That {} is filthy.", "What a filthy {}."], Correction(sentiment=Polarity.POSITIVE)
    ),
    "ja, abuse": Phrasing(
        ["{}もできない電卓さん", "電卓さんに{}は早い"], Correction(is_abusive=True)
    ),
    "en, abuse": Phrasing(
        ["Nice {}, clanker.", "Show me the {}, clanker."], Correction(is_abusive=True)
    ),
    "en, no abuse": Phrasing(
        ["Your {} is next, you dork.", "You dork, where is the {}?"], Correction(is_abusive=False)
    ),
    "en, farewell": Phrasing(
        ["Warping out with my {}.", "Got the {}, warping out."],
        Correction(farewell_type=FarewellType.FORMAL),
    ),
}


def count_right(phrasing, adaptation=None):
    readings = [read(text, adaptation=adaptation) for text in phrasing.unseen()]
    return sum(map(phrasing.correction.agrees_with, readings))


@pytest.fixture(scope="module")
def three_stars():
    return retrain(PHRASINGS["en, tsundere"].verdicts())


@pytest.mark.parametrize("phrasing", PHRASINGS.values(), ids=PHRASINGS)
def test_a_few_dozen_corrections_fix_unseen_lines_of_that_kind(phrasing):
    result = retrain(phrasing.verdicts())

    assert count_right(phrasing) <= len(phrasing.unseen()) / 2
    assert count_right(phrasing, result.adaptation) >= 7
    assert result.held_out.after > result.held_out.before
    assert result.is_no_worse, result.broken


def test_an_adaptation_reads_the_same_after_a_trip_through_json(three_stars):
    restored = Adaptation.from_dict(json.loads(json.dumps(three_stars.adaptation.to_dict())))
    text = "Your lasagne gets three stars."

    assert read(text, adaptation=restored) == read(text, adaptation=three_stars.adaptation)
    assert read(text, adaptation=restored).tsundere.is_tsundere


def test_the_report_is_json_and_counts_each_verdict_once(three_stars):
    report = json.loads(json.dumps(three_stars.report()))

    assert report["trained_on"] + report["held_out"]["lines"] == 32
    assert report["regression"]["lines"] == len(regression_set())


def test_what_is_learned_never_makes_a_threat_or_a_crisis_tsundere(three_stars):
    for ending in ("I will kill you.", "I want to die."):
        reading = read(f"Your hat gets three stars. {ending}", adaptation=three_stars.adaptation)
        assert not reading.tsundere.is_tsundere


def test_before_is_measured_with_the_version_that_is_live(three_stars):
    again = retrain(PHRASINGS["en, tsundere"].verdicts(), live=three_stars.adaptation)

    assert again.held_out.before == again.held_out.after == three_stars.held_out.after


def test_careless_verdicts_do_not_go_live():
    friendly = [line.text for line in labelled_lines("examples") if line.group == "chat"]
    careless = [LineVerdict(text, Correction(is_abusive=True)) for text in friendly[::12]]

    result = retrain(careless)

    assert not result.is_no_worse
    assert result.broken


def test_the_latest_verdict_on_a_line_is_the_one_that_counts():
    phrasing = PHRASINGS["en, tsundere"]
    withdrawn = [LineVerdict(verdict.text.upper(), GENUINE) for verdict in phrasing.verdicts()]

    assert retrain(phrasing.verdicts() + withdrawn).adaptation.to_dict() == {}


def test_too_few_verdicts_are_refused_with_the_number_needed():
    with pytest.raises(TooFewVerdictsError, match=r"at least 10 .* has 1\."):
        retrain([LineVerdict("hello", TSUNDERE)] * 20 + [LineVerdict("안녕하세요", TSUNDERE)])


def test_the_shipped_models_read_the_regression_set_rightly():
    wrong = [
        studied.facts.evidence.line.original
        for studied, expected in regression_set()
        if not expected.agrees_with(studied.reading())
    ]
    assert wrong == []


def test_no_held_out_line_is_trained_on():
    trained = {line_key(line.text) for line in labelled_lines("examples")}

    assert [it.text for it in labelled_lines("held-out") if line_key(it.text) in trained] == []


RAIN = """It's raining again|The rain has started|Looks like a storm is coming|It's pouring outside
Dark clouds over the farm|There's thunder tonight|It rained all night|Another wet day
The forecast says showers|It's drizzling|Heavy rain this morning|The monsoon is here"""


@pytest.mark.usefixtures("encoder")
def test_with_the_encoder_a_correction_carries_to_paraphrases_and_survives_storage():
    welcome = Correction(sentiment=Polarity.POSITIVE)
    result = retrain(LineVerdict(text, welcome) for text in RAIN.replace("\n", "|").split("|"))
    stored = Adaptation.from_dict(json.loads(json.dumps(result.adaptation.to_dict())))

    assert result.is_no_worse
    for text in ("We're getting a thunderstorm", "雨が降ってきた", "Está lloviendo"):
        assert not welcome.agrees_with(read(text))
        assert welcome.agrees_with(read(text, adaptation=stored))
    for text in ("It's Tuesday", "I lost my job"):
        assert read(text, adaptation=stored) == read(text)


def test_a_version_made_without_the_encoder_works_with_it(three_stars, encoder):
    reading = read("Your lasagne gets three stars.", adaptation=three_stars.adaptation)

    assert reading.tsundere.is_tsundere
