PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: run ui test test-slow coverage lint ci pins benchmarks known-bugs results redactors dictionary

run: $(READY)  ## Generate a world, run the baselines, score them and write the pages
	$(BIN)/synthworld materialize

ui: $(READY)  ## Start the Dagster UI and daemon
	$(BIN)/synthworld ui

test: $(READY)  ## The tests that need only Python
	$(BIN)/pytest -q -n auto -m "not slow"

test-slow: $(READY)  ## The tests that start servers, browsers and installers
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

coverage: $(READY)  ## Branch coverage of all the tests
	$(BIN)/pytest -q -n 2 --dist loadfile --cov --cov-fail-under 95

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

ci: lint lint-web test test-slow

benchmarks: $(READY)  ## Time us beside the alternatives and rewrite docs/benchmarks.md
	$(BIN)/python -m benchmarks

known-bugs: $(READY)  ## Run releases with a known bug beside their fixes, and rewrite docs/known-bugs.md
	$(BIN)/python -m benchmarks.known_bugs

results: $(READY) redactors  ## Run the real systems on the goldens and rewrite docs/results.md
	bash .ci/install-personas.sh
	bash .ci/install-mcp.sh
	bash .ci/install-memory.sh language
	bash .ci/install-linkers.sh
	bash .ci/install-wallet.sh
	SYNTHWORLD_SPACY_MODEL=.tools/en_core_web_sm $(BIN)/python -m examples.systems.results

redactors: $(READY)  ## Only the redactors' section of that page
	bash examples/redactors/install.sh
	$(BIN)/pytest -q tests/redaction/test_adapters.py -k long_documents
	$(BIN)/python -m examples.redactors.results

dictionary: $(READY)  ## Rewrite the data dictionary and the JSON Schemas from the records
	$(BIN)/python -m synthworld_assets.exports docs

pins: $(READY)  ## Resolve constraints.txt again after a change of dependencies
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --group dev --universal \
		--python-version 3.11 --no-annotate --no-header -o constraints.txt

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/uv || { $(PYTHON) -m venv $(VENV) && $(BIN)/pip install -q uv; }
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt \
		-e . -r pyproject.toml --all-extras --group dev
	touch $@

-include cluster.mk web.mk
