"""Finds whose a row is from the models' own foreign keys, so that a new table is never left out."""

from collections import deque
from functools import cache

from django.db.models import ForeignKey, ManyToOneRel, Model


@cache
def path_to(model: type[Model], owner: type[Model]) -> str | None:
    """The shortest lookup from a model to its owner, such as "conversation__game".

    It is "pk" for the owner itself, and None if there is none. Required keys are preferred.
    """
    seen, paths = {model}, deque([(model, list[str]())])
    while paths:
        current, path = paths.popleft()
        if current._meta.concrete_model is owner:
            return "__".join(path) or "pk"
        keys = [field for field in current._meta.concrete_fields if isinstance(field, ForeignKey)]
        for key in sorted(keys, key=lambda key: key.null):
            if key.related_model not in seen:
                seen.add(key.related_model)
                paths.append((key.related_model, [*path, key.name]))
    return None


def keys_to(model: type[Model]) -> list[ForeignKey[Model, Model]]:
    """Every foreign key that points at a model."""
    return [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel)
    ]
