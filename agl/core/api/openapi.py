"""Teaches drf-spectacular about our keys, errors and pydantic schemas."""

from typing import Any

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.drainage import warn
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel

from agl.core.api.errors import ErrorBody


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "agl.core.api.views.KeyAuthentication"
    name = ["key", "bearer"]

    def get_security_requirement(self, auto_schema: AutoSchema) -> list[dict[str, list[Any]]]:
        return [{"key": []}, {"bearer": []}]

    def get_security_definition(self, auto_schema: AutoSchema) -> list[dict[str, str]]:
        about = {"description": "A server key or a player token."}
        return [
            {"type": "apiKey", "in": "header", "name": "X-API-Key", **about},
            {"type": "http", "scheme": "bearer", **about},
        ]


class PydanticSchema(PydanticExtension):  # type: ignore[no-untyped-call]
    """The stock extension lets one of two classes with the same name stand for both."""

    priority = 1

    def get_name(self, auto_schema: AutoSchema, direction: Any) -> str:
        name: str = super().get_name(auto_schema, direction)  # type: ignore[no-untyped-call]
        return self.target.model_config.get("title") or name

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> dict[str, Any]:
        schema: dict[str, Any] = self.target.model_json_schema(
            ref_template="#/components/schemas/{model}", mode="serialization"
        )
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
            _warn_of_namesake(auto_schema, name, part)
        _warn_of_namesake(auto_schema, self.target.__name__, schema)
        return schema


def _warn_of_namesake(auto_schema: AutoSchema, name: str, schema: dict[str, Any]) -> None:
    seen = vars(auto_schema.registry).setdefault("pydantic_schemas", {})
    if seen.setdefault(name, schema) != schema:
        warn(f"Two different schemas are named {name}. Rename one.")


class ApiSchema(AutoSchema):
    def map_parsers(self) -> list[str]:
        return ["application/json"]

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is not None:
            schema = self.resolve_serializer(ErrorBody, "response").ref  # type: ignore[arg-type]
            content = {"application/json": {"schema": schema}}
            operation["responses"] |= {
                "4XX": {"description": "The request was refused.", "content": content},
                "503": {"description": "The database is unavailable.", "content": content},
            }
        return operation


def query_parameters(schema: type[BaseModel]) -> list[OpenApiParameter]:
    """For `extend_schema(parameters=…)`, from the schema that the view passes to `query`."""
    described = schema.model_json_schema()
    return [
        OpenApiParameter(
            name,
            _inline(field, described.get("$defs", {})),
            required=name in described.get("required", ()),
            description=field.get("description", ""),
        )
        for name, field in described["properties"].items()
    ]


def _inline(field: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """A query string has no null, and a parameter cannot refer to the schema's own enums."""
    first = field.get("anyOf", [field])[0]
    merged = field | first | definitions.get(first.get("$ref", "").rpartition("/")[2], {})
    return {
        key: value
        for key, value in merged.items()
        if key not in ("anyOf", "$ref", "title", "description") and value is not None
    }
