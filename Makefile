# Each target sets up what it needs, in .venv. It takes only Python 3.11 or later.

PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11 python,\
	$(shell $(name) -c 'import sys; sys.version_info < (3, 11) or print("$(name)")' 2>/dev/null)))
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run quick test compiled lint bench catalogues audit lock

# For example: make run ARGS="--host 0.0.0.0"
run: $(VENV)/has-game
	@$(BIN)/sea-battle serve $(ARGS)

# For everyday work: no browser, packaging or hosting, of the pages only the tap, and no slow files.
QUICK := engine solver hop coach solitaire voyage service storage api pages/test_taps.py
LONG := engine/test_open_spiel solver/test_odds hop/test_every_level hop/test_hiding \
	hop/test_memory coach/test_claims service/test_devices service/test_rooms service/test_workers \
	api/test_openapi solitaire/test_reasoning
quick: compiled
	@$(PYTEST) $(QUICK:%=tests/%) $(LONG:%=--ignore=tests/%.py) $(ARGS)

test: compiled
	@$(BIN)/python -m tests.support.chromium
	@$(PYTEST) $(ARGS)

# This spares every server and worker process the work, where Python saves no bytecode.
compiled: $(VENV)/has-test
	@$(BIN)/python -m compileall -q app tests/support

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hadolint Dockerfile

bench: $(VENV)/has-test
	$(BIN)/python -m tests.benchmarks.server
	$(BIN)/python -m tests.benchmarks.hop
	$(BIN)/python -m tests.benchmarks.solitaire

# Bring the translations up to date with the code. To start a language: make catalogues ARGS=it
catalogues: $(VENV)/has-test
	@$(BIN)/python -m tests.support.catalogues $(ARGS)

# Look the pinned libraries up in the public advisories. It needs the internet.
audit: $(VENV)/has-python
	$(INSTALL) pip-audit
	$(BIN)/pip-audit --disable-pip --no-deps --requirement constraints.txt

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
