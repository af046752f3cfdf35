# Each target sets up what it needs, in .venv. It takes only Python 3.11 or later.

PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11 python,\
	$(shell $(name) -c 'import sys; sys.version_info < (3, 11) or print("$(name)")' 2>/dev/null)))
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint bench lock

# For example: make run ARGS="--host 0.0.0.0"
run: $(VENV)/has-game
	@$(BIN)/sea-battle serve $(ARGS)

test: $(VENV)/has-test
	@$(BIN)/python -m tests.support.chromium
	@$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hadolint Dockerfile

bench: $(VENV)/has-test
	$(BIN)/python -m tests.benchmarks.server
	$(BIN)/python -m tests.benchmarks.hop

# Pin today's versions, for every system and every Python from 3.11.
lock: $(VENV)/has-python
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --all-extras --universal \
		--python-version 3.11 --no-header --no-annotate --output-file constraints.txt

$(VENV)/has-python:
	@test -n "$(PYTHON)" || { echo "Sea Battle needs Python 3.11 or later." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/has-game: $(VENV)/has-python pyproject.toml constraints.txt
	$(INSTALL) --editable .
	@touch $@

$(VENV)/has-test $(VENV)/has-lint: $(VENV)/has-%: $(VENV)/has-python pyproject.toml constraints.txt
	$(INSTALL) --editable ".[$*]"
	@touch $@
