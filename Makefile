PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint test-simulation test-servers test-browser test-wheel test-example test-floors bench

demo: $(VENV)/.has-dealer
	@$(BIN)/dealer demo $(DIR)

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-simulation: $(VENV)/.has-test
	$(BIN)/pytest -n auto -m simulation

test-servers: $(VENV)/.has-test
	$(BIN)/pytest -m servers tests/servers

test-browser: $(VENV)/.has-test $(VENV)/.has-browser
	$(BIN)/pytest -m browser tests/browser

test-wheel: $(BIN)/pip
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$away" .; \
	$(PYTHON) -m venv "$$away/venv"; cd "$$away"; \
	venv/bin/pip install --quiet ./*.whl; \
	venv/bin/dealer demo game > demo.txt; \
	venv/bin/dealer --config game/config.toml site site; \
	venv/bin/dealer init --name Wheel --address dealer@example.org > init.txt; \
	venv/bin/dealer --config game/config.toml audit

# Installs the plug-in beside the Dealer and plays it, and then sees that the ledger misses it.
test-example: $(BIN)/pip
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m venv "$$away/venv"; cd "$$away"; PATH="$$away/venv/bin:$$PATH"; \
	pip install --quiet "$(CURDIR)"; \
	pip install --quiet --no-deps "$(CURDIR)/examples/auction"; \
	sh "$(CURDIR)/examples/auction/play.sh"; \
	pip uninstall --quiet --yes nomic-dealer-auction; \
	dealer audit 2>&1 | grep "plug-in game 'auction', which is not installed"

# The tests again, with the oldest release of each dependency that pyproject.toml allows.
test-floors:
	$(PYTHON) -m venv $(VENV)-floors
	sed -n '/^dependencies/,/^]/s/^ *"\([A-Za-z0-9._-]*\).*>=\([0-9.]*\).*/\1==\2/p' pyproject.toml \
		> $(VENV)-floors/floors.txt
	$(VENV)-floors/bin/pip install --quiet --constraint $(VENV)-floors/floors.txt --editable '.[test]'
	$(VENV)-floors/bin/pytest -n auto --dist worksteal

bench: $(VENV)/.has-test
	$(BIN)/python -m tests.benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-dealer: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

# The extra of that name in pyproject.toml.
$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
