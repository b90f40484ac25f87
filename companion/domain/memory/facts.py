"""Finds the facts that a line tells, and those that it takes back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from agl.text.encoder import Encoder
from agl.text.line import Line
from agl.text.resources import english_ranks
from agl.text.tokens import Pos
from companion.domain.memory.grammar import Clause, Grammar, Parser
from companion.domain.memory.lexicon import PLAYER

MAX_FACTS_PER_LINE = 8
MAX_VALUE_LENGTH = 100

_JOB_ENDING = re.compile(r"(?:[^気力調]士|[師医員官]|ologist|ician)$")


class Attribute(StrEnum):
    NAME = "name"
    AGE = "age"
    BIRTHDAY = "birthday"
    HOME = "home"
    ORIGIN = "origin"
    JOB = "job"
    WORKPLACE = "workplace"
    STUDY = "study"
    CAR = "car"
    EXISTS = "exists"  # "I have a dog"
    FAVOURITE = "favourite"
    LIKE = "like"
    DISLIKE = "dislike"
    ALLERGY = "allergy"
    FEAR = "fear"
    HOBBY = "hobby"
    GOAL = "goal"
    PLAN = "plan"
    OTHER = "other"


#: A subject has one value for each of these, so a newer one replaces the older.
SINGLE = frozenset(list(Attribute)[: list(Attribute).index(Attribute.FAVOURITE)])
_TASTES = {Attribute.LIKE, Attribute.DISLIKE}
_CATEGORISED = {*_TASTES, Attribute.FAVOURITE, Attribute.HOBBY, Attribute.STUDY}


@dataclass(frozen=True)
class Fact:
    subject: str
    attribute: Attribute
    value: str  # empty if only the kind of fact is known
    text: str  # the clause that told it
    category: str = ""
    is_additional: bool = False  # one more friend's name, not a new name for the same friend

    @property
    def key(self) -> str:
        """Equal for two facts of which the newer replaces the older."""
        value = (self.value or self.text).casefold()
        if self.attribute in _TASTES:
            return f"{self.subject}/taste/{value}"
        if self.attribute is Attribute.FAVOURITE and self.category:
            return f"{self.subject}/favourite/{self.category}"
        is_single = self.attribute in SINGLE and not self.is_additional
        return f"{self.subject}/{self.attribute}/{'' if is_single else value}"

    def agrees_with(self, other: "Fact") -> bool:
        has_same_value = self.value and self.value.casefold() == other.value.casefold()
        return self.attribute is other.attribute and bool(has_same_value or self.text in other.text)


@dataclass(frozen=True)
class Denial:
    subject: str
    attribute: Attribute
    value: str = ""

    def refutes(self, fact: Fact) -> bool:
        if fact.subject != self.subject:
            return False
        if self.attribute is Attribute.EXISTS:
            return True
        values = (self.value, fact.value or fact.text)
        denied, known = (re.sub("^(the|an?) ", "", each.casefold()) for each in values)
        return fact.attribute is self.attribute and (denied in known or known in denied)


@dataclass
class Findings:
    facts: list[Fact] = field(default_factory=list)
    denials: list[Denial] = field(default_factory=list)


def find_facts(text: str, parser: Parser, encoder: Encoder | None, previous: str = "") -> Findings:
    """`previous` is the player's line before this one, which says whom "his name" is about."""
    found = Findings()
    if parser.is_joke(text):
        return found
    antecedent = ""
    for clause in parser.clauses(previous)[-1:]:
        antecedent = _last_mentioned(clause, parser)
    for clause in parser.clauses(text):
        if is_assertion(clause):
            reader = _ClauseReader(clause, parser, encoder, antecedent, text)
            found.denials += reader.denials()
            found.facts += reader.facts()
        antecedent = _last_mentioned(clause, parser) or antecedent
    found.facts = list({fact.key: fact for fact in found.facts}.values())[:MAX_FACTS_PER_LINE]
    return found


def refers_back(text: str, parser: Parser) -> bool:
    """Whether `find_facts` would make use of the line before."""
    return any(each.grammar["pronoun"].search(each.plain) for each in parser.clauses(text))


def is_assertion(clause: Clause) -> bool:
    return not (clause.is_question or clause.grammar["unreal"].search(clause.plain))


def subject_in(mention: re.Match[str], parser: Parser) -> str:
    """Such as "sister", or "sister's dog"."""
    words = (mention.groupdict().get(group) for group in ("kin", "their_kin"))
    return "'s ".join(parser.lexicon.subject_named(word) for word in words if word)


def mentions(clause: Clause) -> list[re.Match[str]]:
    """Where the clause speaks of the player's people and pets, in order."""
    grammar = clause.grammar
    found = [*grammar["mention"].finditer(clause.plain), *grammar["owned"].finditer(clause.plain)]
    return sorted(found, key=re.Match.start)


def _last_mentioned(clause: Clause, parser: Parser) -> str:
    found = mentions(clause)
    return subject_in(found[-1], parser) if found else ""


class _ClauseReader:
    def __init__(
        self, clause: Clause, parser: Parser, encoder: Encoder | None, antecedent: str, line: str
    ) -> None:
        self.clause, self.parser, self.encoder = clause, parser, encoder
        self.grammar: Grammar = clause.grammar
        self.is_negated = bool(self.grammar["negation"].search(clause.plain))
        self.is_introducing = bool(self.grammar["introducing"].search(line))
        self.subject, self.marked = self._mark_subject(antecedent)

    def denials(self) -> Iterator[Denial]:
        for attribute, pattern in self.grammar.denied if self.subject else ():
            is_of_kin = attribute == Attribute.EXISTS
            if not (match := pattern.search(self.clause.plain if is_of_kin else self.marked)):
                continue
            subject = subject_in(match, self.parser) if is_of_kin else self.subject
            if (value := self._value(match)) or "value" not in pattern.groupindex:
                yield Denial(subject, Attribute(attribute), value)

    def facts(self) -> Iterator[Fact]:
        if not self.subject:
            return
        yield from self._people()
        for attribute, pattern in self.grammar.told:
            match = pattern.search(self.marked)
            if match and (fact := self._fact(attribute, match)):
                yield fact
                if fact.attribute not in (Attribute.NAME, Attribute.AGE):
                    return

    def _mark_subject(self, antecedent: str) -> tuple[str, str]:
        """Whom the clause is about ("" for a stranger), and the clause with them as "@"."""
        plain, grammar = self.clause.plain, self.grammar
        if grammar["stranger"].search(plain) and not grammar["mention"].match(plain):
            return "", plain
        player, mention = grammar["player"].search(plain), grammar["mention"].search(plain)
        if mention and (player is None or mention.start() <= player.start()):
            rest = plain[mention.end() :]
            if (named := self._name_after(mention)) and rest[named.end() :].strip(" ,"):
                rest = rest[named.end() :].lstrip(",")
            rest = re.sub("^(?:[はがも]|って)?、?", "", re.sub("^の", "'s", rest))
            return subject_in(mention, self.parser), f"{plain[: mention.start()]}@{rest}"
        pronoun = grammar["pronoun"].search(plain)
        if pronoun and antecedent:
            return antecedent, _marked(pronoun)
        if player and not (pronoun and pronoun[0]):
            return PLAYER, _marked(player)
        if pronoun and pronoun[0] and not player:
            return "", plain
        return PLAYER, f"@ {plain}" if grammar is self.parser.english else f"@{plain}"

    def _people(self) -> Iterator[Fact]:
        """The people and pets that the clause names in passing, or says that the player has."""
        for mention in mentions(self.clause):
            subject, is_owned = (
                subject_in(mention, self.parser),
                mention.re is self.grammar["owned"],
            )
            if is_owned and (self.is_negated or self.subject not in (PLAYER, subject)):
                continue
            before = self.clause.plain[: mention.start()]
            named = self._name_after(mention) or self.grammar["name_before"].search(before)
            if named and (name := self._name(named)):
                is_outright = bool(named.groupdict().get("outright"))
                yield self._named(subject, name, is_outright=is_outright)
            elif is_owned:
                yield Fact(subject, Attribute.EXISTS, subject, self.clause.said)

    def _name_after(self, mention: re.Match[str]) -> re.Match[str] | None:
        named = self.grammar["name_after"].match(self.clause.plain[mention.end() :])
        if named and (bare := named.groupdict().get("bare")):
            is_proper = bare[0].isupper() and not bare.isupper()
            is_unknown_word = self.parser.content_words(bare) - english_ranks().keys()
            is_in_lower_case = self.clause.said.islower() and not bare.endswith(("s", "ly"))
            return named if is_proper or (is_unknown_word and is_in_lower_case) else None
        return named

    def _named(self, subject: str, name: str, *, is_outright: bool) -> Fact:
        count = self.parser.lexicon.count_of(subject)
        is_another = not is_outright or bool(self.grammar["another"].search(self.clause.plain))
        is_additional = count == "many" or (count == "some" and is_another)
        return Fact(subject, Attribute.NAME, name, self.clause.said, is_additional=is_additional)

    def _fact(self, told: str, match: re.Match[str]) -> Fact | None:
        if told == "introduction" and not self._is_introduction(match["value"]):
            return None
        if told in (Attribute.NAME, "introduction"):
            name = self._name(match)
            return self._named(self.subject, name, is_outright=True) if name else None
        value, lexicon = self._value(match), self.parser.lexicon
        is_denied = self.is_negated and self.grammar is self.parser.japanese
        if not value or (is_denied and told not in (Attribute.DISLIKE, Attribute.ALLERGY)):
            return None
        if told == "role" and not self._is_job(value):
            return None
        attribute, category = Attribute.JOB if told == "role" else Attribute(told), ""
        if attribute is Attribute.PLAN and (event := self.grammar.event.search(self.clause.plain)):
            value = event[0].lower()
        elif named := match.groupdict().get("category"):
            category = lexicon.category_named(named) or named.casefold()
        elif attribute in _CATEGORISED:
            category = lexicon.category_named(value) or lexicon.category_of(value, self.encoder)
        return Fact(self.subject, attribute, value, self.clause.said, category)

    def _is_introduction(self, word: str) -> bool:
        if self.subject != PLAYER or not self.is_introducing:
            return False
        if word.isascii():
            return not self.parser.content_words(word) <= english_ranks().keys()
        is_proper = Line.of(word).words[0].pos is Pos.NAME
        is_short_katakana = bool(re.fullmatch("[ァ-ヶー]{2,4}", word))
        is_a_thing = self.parser.lexicon.category_of(word, None) or self._is_job(word)
        return (is_proper or is_short_katakana) and not is_a_thing

    def _is_job(self, value: str) -> bool:
        if self.grammar is self.parser.japanese:  # any clause ends like "看護師です", so be strict
            is_noun = not re.search("[ぁ-ん]", value.replace("の", ""))
            is_listed = self.parser.lexicon.category_of(value, None) == "job"
            return is_noun and (is_listed or bool(_JOB_ENDING.search(value)))
        category = self.parser.lexicon.category_of(value, self.encoder)
        return category == "job" or bool(_JOB_ENDING.search(value))

    def _name(self, match: re.Match[str]) -> str:
        name = (match.groupdict().get("bare") or match["value"]).strip()
        is_refused = self.grammar["not_a_name"].match(name) and not (
            match.groupdict().get("outright") and name[0].isupper()
        )
        return "" if is_refused or self.grammar["not_a_value"].match(name) else name

    def _value(self, match: re.Match[str]) -> str:
        value = self.grammar["trailer"].sub("", match.groupdict().get("value") or "", count=1)
        value = value.replace("@'s", "my").replace("@", "").strip()[:MAX_VALUE_LENGTH]
        return "" if self.grammar["not_a_value"].match(value) else value


def _marked(subject: re.Match[str]) -> str:
    mark = "@'s" if subject["owner"] else "@"
    return f"{subject.string[: subject.start()]}{mark}{subject.string[subject.end() :]}"
