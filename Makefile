PYTHON ?= python3
HOSTS ?= .hosts
BIN := .venv/bin
READY := .venv/.installed

.PHONY: demo test test-hosts lint bench docs screenshot

demo: $(READY)
	@$(BIN)/curator demo

test: $(READY)
	$(BIN)/pytest -q -n auto

test-hosts: $(READY)
	PYTHON=$(abspath $(BIN)/python) tests/real_hosts/install.sh "$(HOSTS)"
	$(BIN)/pytest -q tests/real_hosts --hosts="$(HOSTS)"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every figure is printed, even where an earlier one misses its target.
bench: $(READY)
	@status=0; \
	$(BIN)/python benchmarks/scan.py $(WORKSPACES) || status=1; \
	$(BIN)/python benchmarks/hooks.py $(WORKSPACES) || status=1; \
	$(BIN)/python benchmarks/scaling.py || status=1; \
	$(BIN)/python benchmarks/repository.py || status=1; \
	exit $$status

docs: $(READY)
	$(BIN)/python docs/generate.py

screenshot: $(READY)
	$(BIN)/python docs/screenshot.py

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"curator needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
