"""Runs a command with DATABASE_URL naming a new Postgres server, which is then thrown away."""

import os
import subprocess
import sys

from tests.support.servers import Postgres

if __name__ == "__main__":
    with Postgres() as server:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": server.url()})
    sys.exit(status)
