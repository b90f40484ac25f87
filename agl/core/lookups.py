import json
from typing import Any

from django.db.models import Field, Lookup


@Field.register_lookup
class Among(Lookup[Any]):
    """`__in` for a batch of integers or strings, sent as one parameter.

    Django and psycopg prepare each value of an `__in` apart, which takes longer than the query.
    """

    lookup_name = "among"
    prepare_rhs = False

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, params = self.process_lhs(compiler, connection)
        if len(self.rhs) == 1:
            return f"{column} = %s", (*params, *self.rhs)
        # A subquery, since Postgres scans the whole table if it can see that the array is long.
        kind = self.lhs.output_field.cast_db_type(connection)
        array = f"ARRAY(SELECT json_array_elements_text(%s)::{kind})"
        return f"{column} = ANY({array})", (*params, json.dumps(list(self.rhs)))

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, params = self.process_lhs(compiler, connection)
        values = json.dumps(list(self.rhs))
        return f"{column} IN (SELECT value FROM json_each(%s))", (*params, values)
