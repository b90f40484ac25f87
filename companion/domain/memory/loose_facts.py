"""Facts in wording that no pattern knows, found by their likeness to example lines.

Such a fact has an attribute and the player's sentence, but no value.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from agl.text.encoder import Encoder
from agl.text.resources import english_ranks
from companion.domain.memory.facts import (
    Attribute,
    Fact,
    Findings,
    is_assertion,
    subject_in,
)
from companion.domain.memory.grammar import Clause, Parser, sentences
from companion.domain.memory.lexicon import PLAYER

MIN_PROBABILITY = 0.5
MIN_BY_WORDING = 0.7  # without the encoder, "I'm a mess" looks much like "I'm a nurse"
MAX_SENTENCES = 6  # each may cost a run of the encoder

_ATTRIBUTES = {
    **{f"about_self.{attribute}": attribute for attribute in Attribute},
    "introduction": Attribute.NAME,
    "dislike": Attribute.DISLIKE,
}
_MAY_BE_NEGATED = {Attribute.DISLIKE, Attribute.ALLERGY, Attribute.FEAR}
_CATEGORISED = {Attribute.LIKE, Attribute.DISLIKE, Attribute.HOBBY, Attribute.STUDY}


def loose_facts(
    text: str,
    found: Findings,
    parser: Parser,
    encoder: Encoder | None,
    classify: Callable[[str], Mapping[str, float]],
) -> Iterator[Fact]:
    """Those in the sentences of which the patterns, which `found` is from, made nothing."""
    if found.denials or parser.is_joke(text):
        return
    least = MIN_PROBABILITY if encoder else MIN_BY_WORDING
    for sentence in sentences(text)[:MAX_SENTENCES]:
        clauses = parser.clauses(sentence)
        if any(fact.text in sentence for fact in found.facts):
            continue
        if not (clauses and all(map(is_assertion, clauses))):
            continue
        if not (subject := _subject(sentence, clauses[0], parser)):
            continue
        votes, grammar = classify(sentence), clauses[0].grammar
        label = max(votes, key=votes.__getitem__)
        if label not in _ATTRIBUTES or votes[label] < least:
            continue
        attribute, category = _ATTRIBUTES[label], ""
        is_negated = any(grammar["negation"].search(clause.plain) for clause in clauses)
        if is_negated and attribute not in _MAY_BE_NEGATED:
            continue
        if attribute is Attribute.NAME and not _may_hold_a_name(sentence, parser):
            continue
        if attribute in _CATEGORISED:
            lexicon = parser.lexicon
            category = lexicon.category_named(sentence) or lexicon.category_of(sentence, encoder)
        # It is less sure than a pattern's, so it replaces one only if it speaks of a change.
        is_change = attribute is not Attribute.NAME and grammar["change"].search(sentence)
        yield Fact(subject, attribute, "", sentence.rstrip(".!。"), category, not is_change)


def _may_hold_a_name(sentence: str, parser: Parser) -> bool:
    has_a_rare_word = not parser.content_words(sentence) <= english_ranks().keys()
    return has_a_rare_word or bool(re.search(r" [A-Z][a-z]", sentence))


def _subject(sentence: str, opening: Clause, parser: Parser) -> str:
    grammar = opening.grammar
    if mention := grammar["mention"].match(opening.plain):
        return subject_in(mention, parser)
    is_anothers = grammar["stranger"].search(opening.plain) or grammar["hearsay"].search(sentence)
    return "" if is_anothers or not grammar["own_life"].search(sentence) else PLAYER
