"""Finds the changes between two OpenAPI schemas that would break a client."""

from math import inf

UPPER_BOUNDS = ["maximum", "maxLength", "maxItems", "maxProperties"]
LOWER_BOUNDS = ["minimum", "minLength", "minItems"]


def breaks(then, now):
    compare = _Comparison(then, now).compare
    for path, methods in then["paths"].items():
        for method, old in methods.items():
            where, new = f"{method} {path}", now["paths"].get(path, {}).get(method)
            if new is None:
                yield f"{where} is gone"
                continue
            yield from compare(_parameters(old), _parameters(new), where, is_request=True)
            bodies = [(old.get("requestBody", {}), new.get("requestBody", {}), True)]
            bodies += [
                (body, new["responses"].get(code, {}), False)
                for code, body in old["responses"].items()
            ]
            for old_body, new_body, is_request in bodies:
                for kind, content in old_body.get("content", {}).items():
                    if kind not in new_body.get("content", {}):
                        yield f"{where} has lost its {kind} body"
                        continue
                    yield from compare(
                        content["schema"], new_body["content"][kind]["schema"], where, is_request
                    )


def _parameters(operation):
    listed = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each.get("required")],
    }


class _Comparison:
    def __init__(self, then, now):
        self.then, self.now = then, now

    def compare(self, old, new, where, is_request):
        olds, news = _choices(old, self.then), _choices(new, self.now)
        # Whatever a client could send is still taken; whatever it now gets, it could get before.
        for shape in olds if is_request else news:
            pairs = (
                [(shape, other) for other in news]
                if is_request
                else [(other, shape) for other in olds]
            )
            yield from min(
                (list(self._shapes(*pair, where, is_request)) for pair in pairs), key=len
            )

    def _shapes(self, old, new, where, is_request):
        if old.get("type") != new.get("type"):
            yield f"{where} has changed type"
            return
        was, is_ = set(old.get("required", [])), set(new.get("required", []))
        if changed := (is_ - was if is_request else was - is_):
            yield f"{where} has changed what is required: {sorted(changed)}"
        if is_request and _is_narrower(old, new):
            yield f"{where} accepts less"
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{where} has lost {name}"
            else:
                yield from self.compare(
                    field, new["properties"][name], f"{where} {name}", is_request
                )
        if "items" in old:
            yield from self.compare(old["items"], new.get("items", {}), where, is_request)


def _choices(schema, document):
    if "$ref" in schema:
        return _choices(
            document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document
        )
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [choice for option in options for choice in _choices(option, document)]
    return [schema]


def _is_narrower(old, new):
    return (
        any(new.get(bound, inf) < old.get(bound, inf) for bound in UPPER_BOUNDS)
        or any(new.get(bound, -inf) > old.get(bound, -inf) for bound in LOWER_BOUNDS)
        or ("enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]))
    )
