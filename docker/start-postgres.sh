#!/usr/bin/env bash
# The entrypoint of compose's Postgres. It requires a generated password, on an old volume too.
set -euo pipefail

if [ ! -s "$POSTGRES_PASSWORD_FILE" ]; then
    od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$POSTGRES_PASSWORD_FILE"
fi

# The image sets a password only on an empty volume, and release 0.1 made volumes without one.
if [ -s "$PGDATA/PG_VERSION" ]; then
    gosu postgres postgres --single -c exit_on_error=on postgres >/dev/null \
        <<<"ALTER ROLE $POSTGRES_USER PASSWORD '$(<"$POSTGRES_PASSWORD_FILE")'"
    gosu postgres sed -i -E 's/^(host.*)trust$/\1scram-sha-256/' "$PGDATA/pg_hba.conf"
fi

exec docker-entrypoint.sh postgres
