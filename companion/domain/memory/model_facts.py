"""Facts that the model found in a line. Only those that the line itself bears out are kept."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, Field

from companion.domain.labels import AnyCase
from companion.domain.memory.facts import (
    MAX_FACTS_PER_LINE,
    MAX_VALUE_LENGTH,
    Attribute,
    Fact,
    is_assertion,
)
from companion.domain.memory.grammar import Parser, fold
from companion.domain.memory.lexicon import PLAYER

_ATTRIBUTES = [attribute.value for attribute in Attribute]
_MAX_NAME_LENGTH = 30


class ModelFact(BaseModel):
    about: str = Field(PLAYER, json_schema_extra={"maxLength": _MAX_NAME_LENGTH})
    attribute: Annotated[str, AnyCase] = Field("other", json_schema_extra={"enum": [*_ATTRIBUTES]})
    value: str = Field("", json_schema_extra={"maxLength": MAX_VALUE_LENGTH})
    category: str = Field("", json_schema_extra={"maxLength": _MAX_NAME_LENGTH})


def grounded_facts(found: Iterable[ModelFact], line: str, parser: Parser) -> list[Fact]:
    """Each fact's text is the player's own clause, so the model cannot write into her memory."""
    if parser.is_joke(line):
        return []
    clauses = [clause.said for clause in parser.clauses(line) if is_assertion(clause)]
    lexicon, facts = parser.lexicon, {}
    for each in found:
        value = fold(each.value).strip()[:MAX_VALUE_LENGTH]
        text = next((said for said in clauses if value.casefold() in said.casefold()), None)
        if not (value and text):
            continue
        subject = lexicon.subject_named(each.about.strip()[:MAX_VALUE_LENGTH]) or PLAYER
        attribute = Attribute(each.attribute if each.attribute in _ATTRIBUTES else "other")
        category = each.category.strip().casefold()[:MAX_VALUE_LENGTH]
        is_one_of_several = attribute is Attribute.NAME and lexicon.count_of(subject) != "one"
        category = lexicon.category_named(category) or category
        fact = Fact(subject, attribute, value, text, category, is_one_of_several)
        facts[fact.key] = fact
    return list(facts.values())[:MAX_FACTS_PER_LINE]
