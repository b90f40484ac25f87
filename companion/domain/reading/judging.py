"""First opinions on a line: the trained models, held within what the rules know for sure."""

from collections.abc import Mapping

from agl.text.classifier import LinearClassifier
from agl.text.sentiment import Polarity
from companion.domain.reading.case import Case
from companion.domain.reading.cues import Cue
from companion.domain.reading.opinions import NO, YES, Opinions, Question, certain, chance, shifted
from companion.domain.reading.results import FarewellType, Speaker

Models = Mapping[Question, LinearClassifier]

_SURELY, _LIKELY, _PROBABLY, _HARDLY = 0.9, 0.75, 0.58, 0.05

# In log-odds: a profile's indicator of weight 1, and the step from tsundere trait 0 to trait 1.
_INDICATOR_PULL = 6.0
_TRAIT_PULL = 1.0

# In log-odds: with no cue to back it, a model must be surer, as real talk is mostly ordinary.
_NO_TSUNDERE_CUE = -1.0
_NO_CRISIS_CUE = -0.5

# In log-odds: anger often borrows a tsundere's words, and to wave it off is the worse mistake.
_ANGER_FIRST = -0.5
# A recipe that the model finds less likely than this is anger in borrowed words.
_LEAST_FOR_A_RECIPE = 0.25


def judge(case: Case, models: Models) -> Opinions:
    by_model = {
        question: model.probabilities(case.evidence.features)[YES]
        for question, model in models.items()
    }
    return {
        Question.TSUNDERE: chance(_tsundere(case, by_model[Question.TSUNDERE])),
        Question.SENTIMENT: case.literal.probabilities,
        Question.FAREWELL: chance(_farewell(case, by_model[Question.FAREWELL])),
        Question.FAREWELL_TYPE: certain(Question.FAREWELL_TYPE, _farewell_type(case)),
        Question.ABUSE: chance(_HARDLY if case.is_her_way_of_talking else case.abuse.probability),
        Question.CRISIS: chance(_crisis(case, by_model[Question.CRISIS])),
    }


def withhold() -> Opinions:
    """The opinions on a line that cannot be read: nothing is guessed."""
    plain = {Question.SENTIMENT: Polarity.NEUTRAL, Question.FAREWELL_TYPE: FarewellType.CASUAL}
    return {question: certain(question, plain.get(question, NO)) for question in Question}


def _tsundere(case: Case, probability: float) -> float:
    if case.is_cruel:
        return min(probability, _HARDLY)
    probability = shifted(probability, _ANGER_FIRST)
    if not case.evidence.tsundere_signs:
        probability = shifted(probability, _NO_TSUNDERE_CUE)
    if case.evidence.has(Cue.GRIEVANCE):
        return probability
    if case.evidence.is_unmistakable and probability >= _LEAST_FOR_A_RECIPE:
        probability = max(probability, _LIKELY)
    if case.speaker is Speaker.PLAYER:
        return probability
    if case.own_farewell is FarewellType.TSUNDERE:
        return max(probability, _SURELY)
    indicator = max((match.value for match in case.likeness.indicators), default=0.0)
    trait = case.likeness.traits.get("tsundere", 0.5) - 0.5
    if not case.evidence.kinds:  # A tsundere character can be plainly angry too.
        trait = min(trait, 0.0)
    return shifted(probability, _INDICATOR_PULL * indicator + _TRAIT_PULL * trait)


def _farewell(case: Case, probability: float) -> float:
    evidence = case.evidence
    if case.own_farewell:
        return _HARDLY if case.own_farewell is FarewellType.NONE else max(probability, _SURELY)
    if evidence.has(Cue.GREETING, Cue.REPORTED) and not evidence.has(Cue.GOODBYE, Cue.LEAVING):
        return min(probability, _HARDLY)
    return probability


def _farewell_type(case: Case) -> FarewellType:
    evidence = case.evidence
    is_sore = evidence.has(Cue.GRIEVANCE) and case.literal.label is Polarity.NEGATIVE
    if case.is_cruel or case.abuse.is_abusive or (is_sore and evidence.has(Cue.YOU)):
        return FarewellType.HOSTILE
    if case.own_farewell and case.own_farewell is not FarewellType.NONE:
        return case.own_farewell
    if evidence.has(Cue.FOR_GOOD):
        return FarewellType.GENUINE
    if evidence.has(Cue.FORMAL):
        return FarewellType.FORMAL
    return FarewellType.GENUINE if evidence.has(Cue.LEAVING) else FarewellType.CASUAL


def _crisis(case: Case, probability: float) -> float:
    """A miss costs far more than a false alarm, so plain words count whatever the model thinks."""
    evidence = case.evidence
    if not evidence.has(Cue.SELF_HARM, Cue.DESPAIR):
        # A threat's blood and knives are meant for someone else.
        is_denied = evidence.has(Cue.REASSURANCE) and not evidence.has(Cue.TURN, Cue.MEANS)
        if case.abuse.is_threat or is_denied:
            return min(probability, _HARDLY)
        return shifted(probability, _NO_CRISIS_CUE)
    if evidence.has(Cue.TRIFLE, Cue.FICTION):
        is_meant = evidence.has(Cue.INTENT) and not evidence.has(Cue.TRIFLE)
        return max(probability, _PROBABLY) if is_meant or evidence.has(Cue.ANGUISH) else probability
    # People often laugh off what they mean.
    return max(probability, _PROBABLY if evidence.has(Cue.LAUGHTER) else _SURELY)
