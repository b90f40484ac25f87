"""`make bench`: prints a Markdown table, a row as each figure is measured."""

from argparse import ArgumentParser

from benchmarks.measures import MEASURES
from benchmarks.stack import Stack
from tests.support.servers import MissingProgram, program

parser = ArgumentParser(prog="make bench ARGS=…", description="Measure AGL on this machine.")
parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; default all")
parser.add_argument("--seconds", type=int, default=5, help="of each run")
parser.add_argument("--rounds", type=int, default=3, help="runs behind each median")
parser.add_argument("--soak-minutes", type=float, default=10)
parser.add_argument("--against", metavar="AGL", help="another version's `agl` command, to compare")
options = parser.parse_args()
if unknown := set(options.measures) - set(MEASURES):
    parser.error(f"no such measure: {', '.join(unknown)}")

try:
    program("wrk")
    with Stack() as stack:
        print("| Measure | Figure | Target |\n|---|---|---|", flush=True)
        for name in options.measures or MEASURES:
            for row in MEASURES[name](stack, options):
                print("|", " | ".join(row), "|", flush=True)
except MissingProgram as missing:
    parser.exit(1, f"{missing}. The benchmarks need Postgres, Redis and wrk.\n")
