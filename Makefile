PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test lint bench pins

run: $(VENV)/.installed  ## Serve the API and the admin. ARGS="--port 9000" passes options.
	@$(BIN)/agl serve $(ARGS)

test: $(VENV)/.installed-dev  ## Run the tests on every core, on DATABASE_URL if it is set. ARGS go to pytest.
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: $(VENV)/.installed-dev  ## Style, types, import direction, migrations and the API schema.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32  # finds Unix-only calls
	$(BIN)/lint-imports
	$(BIN)/agl makemigrations --check --dry-run
	$(BIN)/agl spectacular --fail-on-warn --validate --file /dev/null

bench: $(VENV)/.installed-dev  ## Measure speed. Needs Postgres, Redis and wrk installed.
	$(BIN)/python -m benchmarks $(ARGS)

pins: $(VENV)/.installed-dev  ## Pin again after a change to pyproject.toml.
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("AGL needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(PIP) --requirement requirements.txt
	$(PIP) --no-deps --editable .
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(PIP) --requirement requirements-dev.txt
	@touch $@
