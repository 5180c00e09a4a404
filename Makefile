PYTHON ?= python3
BIN := .venv/bin

QUICK := sampler tests/graph tests/streams tests/tasks tests/samplers/test_contract.py

.PHONY: run test quick bounds wheel lint docs

run: .venv/runnable
	$(BIN)/sampler run $(ARGS)

test: .venv/testable
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

quick: .venv/testable
	$(BIN)/pytest -q -n auto $(QUICK)

# The cache of its own keeps checked and unchecked kernels apart.
bounds: .venv/testable
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/bounds $(BIN)/pytest -q -n auto --dist loadfile tests/samplers

wheel:
	PYTHON=$(PYTHON) bash .ci/wheel

lint: .venv/testable
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Any warning, such as a broken link, fails the build.
docs: .venv/documentable
	$(BIN)/sphinx-build -q -E -W --keep-going -c docs -d build/doctrees . build/site
	@echo "Open build/site/index.html"

.venv/runnable: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

.venv/testable: .venv/runnable
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@

.venv/documentable: .venv/runnable
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[crawl,docs]"
	touch $@
