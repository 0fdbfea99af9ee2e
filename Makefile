PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-lowest test-browsers lint lint-js bench

run: .venv/run.stamp
	$(BIN)/streamlit run app.py

test: .venv/dev.stamp
	$(BIN)/pytest -n 2 --dist worksteal

test-lowest: .venv/dev.stamp
	bash .ci/check-lowest -n 2 --dist worksteal

test-browsers: .venv/bench.stamp
	xvfb-run --auto-servernum --server-args='-screen 0 1400x1000x24' $(BIN)/python -m tests.browser.others

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: node_modules/installed.stamp
	node_modules/.bin/tsc
	node_modules/.bin/eslint "{lstt_core,pages}/**/*.js"

bench: .venv/bench.stamp
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "LSTT needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev.stamp .venv/bench.stamp: .venv/%.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ .venv/run.stamp

node_modules/installed.stamp: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
