"""Recognises a question about what the player has told her, and answers it from memories alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from agl.text.encoder import Encoder
from companion.domain.memory.facts import Attribute, Fact, is_assertion, mentions, subject_in
from companion.domain.memory.grammar import Clause, Parser
from companion.domain.memory.lexicon import PLAYER

MAX_NAMES = 3
MAX_CLAUSES_COMPARED = 3  # each may cost a run of the encoder
# How close in meaning a clause must be to the question, with none of its words and with half.
SAME_MATTER, NEAR_MATTER = 0.6, 0.45

# What else answers a question, when nothing is known of the attribute that it asks for.
_NEXT_BEST = {
    Attribute.JOB: (Attribute.WORKPLACE,),
    Attribute.WORKPLACE: (Attribute.JOB,),
    Attribute.FAVOURITE: (Attribute.LIKE,),
    Attribute.HOBBY: (Attribute.LIKE,),
    Attribute.STUDY: (Attribute.HOBBY,),
    Attribute.DISLIKE: (Attribute.FEAR,),
}
_TASTES = (Attribute.FAVOURITE, Attribute.LIKE, Attribute.DISLIKE)
_PURSUITS = (Attribute.HOBBY, Attribute.STUDY)
# "My job is tiring" has the words of "What is my job?" and does not answer it.
_ONLY_FROM_FACTS = {Attribute.NAME, Attribute.JOB, Attribute.AGE, Attribute.WORKPLACE}


@dataclass(frozen=True)
class FactQuestion:
    text: str
    subject: str
    attribute: Attribute | None
    category: str
    words: frozenset[str]  # what it is about, besides its subject
    details: frozenset[str]  # the same, less the words that name the attribute and category
    is_certain: bool  # so that finding nothing calls for "I don't know"

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """Those of the facts that may answer it, the best first."""
        if self.attribute is None and self.words:
            # "Which instrument do I play?" has one word, the verb, besides its category.
            return _PURSUITS if self.category and len(self.details) <= 1 else ()
        if self.attribute is None:
            return tuple(Attribute)
        if self.attribute in _TASTES and self.details:  # "Do I like olives?"
            return _TASTES
        return (self.attribute, *_NEXT_BEST.get(self.attribute, ()))


@dataclass(frozen=True)
class Recollection:
    """Her answer: a name, or the player's own words. With neither, she does not know."""

    name: str = ""
    quote: str = ""
    is_quote_theirs: bool = True  # and not the game's


def question_in(text: str, parser: Parser) -> FactQuestion | None:
    asked = (_question(clause, parser) for clause in parser.clauses(text) if clause.is_question)
    return next(filter(None, asked), None)


def _question(clause: Clause, parser: Parser) -> FactQuestion | None:
    grammar, plain = clause.grammar, clause.plain
    is_reminder = bool(grammar["remember"].search(plain))
    if grammar["wants_a_view"].search(plain):
        return None
    named = next((name for name, cue in grammar.asked.items() if cue.search(plain)), None)
    implied = next((name for name, cue in grammar.implied.items() if cue.search(plain)), None)
    found = mentions(clause)
    is_about_kin = bool(found and named and named not in _TASTES)
    if not (is_reminder or implied or is_about_kin or grammar["about_player"].search(plain)):
        return None
    subject = subject_in(found[0], parser) if found else implied or PLAYER
    own = {subject, *subject.split("'s ")}
    rest = grammar["remember"].sub(" ", plain)
    if implied:
        rest = grammar.implied[implied].sub(" ", rest)
    if found:
        rest = rest.replace(f"{found[0][0]}'s", " ").replace(found[0][0], " ")
    words = parser.content_words(rest) - own
    if (
        subject == PLAYER
        and (pets := words & parser.lexicon.subjects.keys())
        and named not in _TASTES
    ):
        subject, words = min(pets), words - pets  # "Do I have a dog?"
    category = parser.lexicon.category_named(rest)
    details = parser.content_words(grammar.asked[named].sub(" ", rest) if named else rest) & words
    details = {word for word in details if not parser.lexicon.category_named(word)}
    wants_a_fact = bool(grammar["wants_a_fact"].search(plain))
    is_certain = is_reminder or (
        wants_a_fact and bool(named or subject != PLAYER or grammar["surely_told"].search(plain))
    )
    if not (is_certain or named or words or subject != PLAYER):
        return None  # nothing says what it is about, so any fact would do
    attribute = Attribute(named) if named else None
    return FactQuestion(
        plain, subject, attribute, category, frozenset(words), frozenset(details), is_certain
    )


class Answerer:
    def __init__(self, question: FactQuestion, parser: Parser, encoder: Encoder | None) -> None:
        self.question, self.parser, self.encoder = question, parser, encoder

    @property
    def subjects(self) -> set[str]:
        """Those whose facts may answer it."""
        return {self.question.subject, *filter(self._is_about, self.parser.lexicon.subjects)}

    def from_facts(self, facts: Sequence[Fact]) -> Recollection | None:
        """`facts` are those of `subjects` with the question's attributes, newest first."""
        asked = self.question
        if asked.attribute is Attribute.NAME and not asked.details:
            names = [it.value for it in facts if it.attribute is Attribute.NAME and it.value]
            if names:
                return Recollection(name=self._listed(names))
        fitting = self._best_fitting(facts)
        return Recollection(quote=fitting.text) if fitting else None

    def from_lines(self, lines: Iterable[str]) -> tuple[str, int]:
        """The clause that best answers the question, or "", and the place of its line."""
        asked = self.question
        if not asked.words and not (asked.attribute is None and asked.subject != PLAYER):
            return "", 0
        if asked.attribute in _ONLY_FROM_FACTS and not asked.details:
            return "", 0
        candidates = [
            (self._coverage(words), clause, place)
            for place, line in enumerate(lines)
            if not self.parser.is_joke(line)
            for clause in self.parser.clauses(line)
            if self._could_answer(clause)
            # A clause with only the question's words adds nothing to it.
            and (words := self.parser.content_words(clause.plain)) - asked.words
        ]
        candidates.sort(key=lambda each: each[0], reverse=True)
        for share, clause, place in candidates[:MAX_CLAUSES_COMPARED]:
            if self._answers(clause, share):
                return clause.said, place
        return "", 0

    def _is_about(self, subject: str) -> bool:
        asked, lexicon = self.question.subject, self.parser.lexicon
        # "My wife" may have been introduced as "my partner".
        is_partner = subject == "partner" and lexicon.is_within(asked, subject)
        return is_partner or lexicon.is_within(subject, asked)

    def _listed(self, names: Sequence[str]) -> str:
        distinct = list(dict.fromkeys(names))[:MAX_NAMES]
        return (" and " if self.question.text.isascii() else "と").join(reversed(distinct))

    def _best_fitting(self, facts: Sequence[Fact]) -> Fact | None:
        asked = self.question
        if asked.attribute is None and not asked.words:  # "Do you remember me?", "What pet?"
            return next(chain(filter(self._names_its_subject, facts), facts), None)
        if asked.attribute is None:
            return next(filter(self._is_in_category, facts), None)
        found = [fact for each in asked.attributes for fact in facts if fact.attribute is each]
        if asked.attribute in (*_TASTES, Attribute.PLAN, Attribute.NAME):
            found = [fact for fact in found if self._has_details(fact)]
        return min(found, key=self._doubts, default=None)

    def _doubts(self, fact: Fact) -> tuple[bool, ...]:
        asked = self.question
        cue = self.parser.grammar_of(fact.text).asked.get(asked.attribute or "")
        return (
            not self._has_details(fact),
            fact.attribute is not asked.attribute,
            not fact.value,
            not (cue and cue.search(fact.text)),
        )

    def _names_its_subject(self, fact: Fact) -> bool:
        if fact.subject == PLAYER:
            return fact.attribute is Attribute.NAME
        return any(map(mentions, self.parser.clauses(fact.text)))

    def _has_details(self, fact: Fact) -> bool:
        asked = self.question
        if asked.category and asked.attribute in _TASTES:
            return self._is_in_category(fact)
        return not asked.details or asked.details <= self.parser.content_words(fact.text)

    def _is_in_category(self, fact: Fact) -> bool:
        wanted, lexicon = self.question.category, self.parser.lexicon
        if wanted in (fact.category, lexicon.category_named(fact.text)):
            return True
        thing = fact.value or fact.text
        was_told = fact.attribute is Attribute.FAVOURITE and fact.category
        if was_told or lexicon.category_named(thing) or lexicon.category_of(thing, None):
            return False
        return self.encoder is not None and wanted in lexicon.nearest_categories(
            thing, self.encoder
        )

    def _could_answer(self, clause: Clause) -> bool:
        grammar = clause.grammar
        if not is_assertion(clause) or grammar["stranger"].search(clause.plain):
            return False
        if grammar["negation"].search(clause.plain):
            return False
        about = [subject_in(mention, self.parser) for mention in mentions(clause)]
        if self.question.subject != PLAYER:
            return any(map(self._is_about, about))
        return not (self.question.attribute and grammar["mention"].match(clause.plain))

    def _coverage(self, words: set[str]) -> float:
        """The share of the question's words that are among these."""
        wanted = self.question.words
        return sum(self._is_among(word, words) for word in wanted) / len(wanted) if wanted else 1

    def _answers(self, clause: Clause, share: float) -> bool:
        if share == 1 or (share > 0.6 and not self.question.attribute):
            return True
        if self.encoder is None or self.question.attribute:
            return False
        asked, said = self.encoder.embed([self.question.text, clause.plain])
        return float(asked @ said) >= (NEAR_MATTER if share >= 0.5 else SAME_MATTER)

    def _is_among(self, word: str, words: set[str]) -> bool:
        if word in words:
            return True
        lexicon = self.parser.lexicon
        category, _ = lexicon.categories_of(word)
        return bool(category) and any(category in lexicon.categories_of(each) for each in words)
