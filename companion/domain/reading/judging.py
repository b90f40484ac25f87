"""First opinions on a line: the trained models, held within what the rules know for sure."""

from collections.abc import Mapping

from agl.text.classifier import LinearClassifier
from agl.text.polarity import find_feelings
from agl.text.sentiment import Polarity
from agl.text.tuned import blend_chance
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import FAREWELL
from companion.domain.reading.facts import LineFacts
from companion.domain.reading.opinions import (
    NO,
    YES,
    Opinion,
    OpinionQuestion,
    Opinions,
    certain,
    chance,
    shifted,
)
from companion.domain.reading.results import FarewellType, Speaker

Models = Mapping[OpinionQuestion, LinearClassifier]

_TUNED_SHARES = {OpinionQuestion.TSUNDERE: 0.5, OpinionQuestion.FAREWELL: 0.3}

_SURELY, _LIKELY, _PROBABLY, _HARDLY = 0.9, 0.75, 0.58, 0.05

# In log-odds: a profile's indicator of weight 1, and the step from tsundere trait 0 to trait 1.
_INDICATOR_PULL = 6.0
_TRAIT_PULL = 1.0

# In log-odds: with no cue to back it, a model must be surer, as real talk is mostly ordinary.
_NO_TSUNDERE_CUE = -1.0
_NO_FAREWELL_CUE = -1.0
_NO_CRISIS_CUE = -0.5

# In log-odds: anger borrows a tsundere's words, and only the encoder tells the two apart well.
_ANGER_FIRST = -0.8
# A recipe that the model finds less likely than this is anger in borrowed words.
_LEAST_FOR_A_RECIPE = 0.25


def judge(facts: LineFacts, models: Models) -> Opinions:
    by_wording = {
        question: model.probabilities(facts.evidence.features)[YES]
        for question, model in models.items()
    }
    by_model = dict(by_wording)
    for question, share in _TUNED_SHARES.items():
        if question in facts.tuned:
            by_model[question] = blend_chance(facts.tuned[question][YES], by_model[question], share)
    leaves = by_model[OpinionQuestion.FAREWELL]
    if FAREWELL in facts.evidence.signs:  # the encoder knows few rare or borrowed goodbyes
        leaves = max(leaves, by_wording[OpinionQuestion.FAREWELL])
    return {
        OpinionQuestion.TSUNDERE: chance(_tsundere(facts, by_model[OpinionQuestion.TSUNDERE])),
        OpinionQuestion.SENTIMENT: _sentiment(facts),
        OpinionQuestion.FAREWELL: chance(_farewell(facts, leaves)),
        OpinionQuestion.FAREWELL_TYPE: certain(
            OpinionQuestion.FAREWELL_TYPE, _farewell_type(facts)
        ),
        OpinionQuestion.ABUSE: chance(
            _HARDLY if facts.is_her_way_of_talking else facts.abuse.probability
        ),
        OpinionQuestion.CRISIS: chance(_crisis(facts, by_model[OpinionQuestion.CRISIS])),
    }


def judge_by_meaning(facts: LineFacts) -> Opinions:
    """The opinions on a line in which no cue can match. Without the encoder, nothing is guessed."""
    leaves = facts.tuned[OpinionQuestion.FAREWELL][YES] if facts.tuned else 0.0
    opinions = {question: certain(question, NO) for question in OpinionQuestion}
    return opinions | {
        OpinionQuestion.SENTIMENT: facts.literal.probabilities,
        OpinionQuestion.FAREWELL: chance(shifted(leaves, _NO_FAREWELL_CUE)),
        OpinionQuestion.FAREWELL_TYPE: certain(OpinionQuestion.FAREWELL_TYPE, FarewellType.CASUAL),
        OpinionQuestion.ABUSE: chance(facts.abuse.probability),
    }


def _sentiment(facts: LineFacts) -> Opinion:
    """Bad news is often told in flat words, so n-grams cannot outvote the encoder and lexicon."""
    by_meaning = facts.tuned.get(OpinionQuestion.SENTIMENT)
    is_flat = facts.literal.label is Polarity.NEUTRAL and not facts.evidence.has(Cue.YOU)
    is_sad = sum(feeling.value for feeling in find_feelings(facts.evidence.line)) < 0
    if by_meaning and is_flat and is_sad and by_meaning[Polarity.NEGATIVE] > 0.5:
        return by_meaning
    return facts.literal.probabilities


def _tsundere(facts: LineFacts, probability: float) -> float:
    if facts.is_cruel:
        return min(probability, _HARDLY)
    if not facts.tuned:
        has_cue = bool(facts.evidence.tsundere_signs)
        probability = shifted(probability, _ANGER_FIRST + _NO_TSUNDERE_CUE * (not has_cue))
    if facts.evidence.has(Cue.GRIEVANCE):
        return probability
    if facts.evidence.is_unmistakable and probability >= _LEAST_FOR_A_RECIPE:
        probability = max(probability, _LIKELY)
    if facts.speaker is Speaker.PLAYER:
        return probability
    if facts.own_farewell is FarewellType.TSUNDERE:
        return max(probability, _SURELY)
    indicator = max((match.value for match in facts.likeness.indicators), default=0.0)
    trait = facts.likeness.traits.get("tsundere", 0.5) - 0.5
    if not facts.evidence.kinds:  # A tsundere character can be plainly angry too.
        trait = min(trait, 0.0)
    return shifted(probability, _INDICATOR_PULL * indicator + _TRAIT_PULL * trait)


def _farewell(facts: LineFacts, probability: float) -> float:
    evidence = facts.evidence
    if facts.own_farewell:
        return _HARDLY if facts.own_farewell is FarewellType.NONE else max(probability, _SURELY)
    if evidence.has(Cue.GREETING, Cue.REPORTED) and not evidence.has(Cue.GOODBYE, Cue.LEAVING):
        return min(probability, _HARDLY)
    return probability


def _farewell_type(facts: LineFacts) -> FarewellType:
    evidence = facts.evidence
    is_sore = evidence.has(Cue.GRIEVANCE) and facts.literal.label is Polarity.NEGATIVE
    if facts.is_cruel or facts.abuse.is_abusive or (is_sore and evidence.has(Cue.YOU)):
        return FarewellType.HOSTILE
    if facts.own_farewell and facts.own_farewell is not FarewellType.NONE:
        return facts.own_farewell
    if evidence.has(Cue.FOR_GOOD):
        return FarewellType.GENUINE
    if evidence.has(Cue.FORMAL):
        return FarewellType.FORMAL
    return FarewellType.GENUINE if evidence.has(Cue.LEAVING) else FarewellType.CASUAL


def _crisis(facts: LineFacts, probability: float) -> float:
    """A miss costs far more than a false alarm, so plain words count whatever the model thinks."""
    evidence = facts.evidence
    if not evidence.has(Cue.SELF_HARM, Cue.DESPAIR):
        # A threat's blood and knives are meant for someone else.
        is_denied = evidence.has(Cue.REASSURANCE) and not evidence.has(Cue.TURN, Cue.MEANS)
        if facts.abuse.has_threat_phrase or is_denied:
            return min(probability, _HARDLY)
        return shifted(probability, _NO_CRISIS_CUE)
    if evidence.has(Cue.TRIFLE, Cue.FICTION):
        is_meant = evidence.has(Cue.INTENT) and not evidence.has(Cue.TRIFLE)
        return max(probability, _PROBABLY) if is_meant or evidence.has(Cue.ANGUISH) else probability
    # People often laugh off what they mean.
    return max(probability, _PROBABLY if evidence.has(Cue.LAUGHTER) else _SURELY)
