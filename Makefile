# Every target sets up .venv for itself. The machine needs only Python 3.11+ and make.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2

.PHONY: setup demo test test-all test-postgres test-trino test-dbt112 test-dbt2 lint format bench docs

setup: .venv/.synced

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11+ is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

# --inexact keeps uv itself, and whatever else was installed by hand.
.venv/.synced: pyproject.toml uv.lock | $(BIN)/uv
	UV_PROJECT_ENVIRONMENT=.venv $(BIN)/uv sync --quiet --locked --inexact --all-extras --python $(BIN)/python
	@touch $@

demo: setup
	$(BIN)/highwater demo

test: setup
	$(PYTEST) -m quick $(ARGS)

test-all: setup
	$(PYTEST) $(ARGS)

test-postgres test-trino: test-%: setup
	tests/servers/$*.sh $(PYTEST) --engine=$* $(ARGS)

test-dbt112: .venv/dbt112/.synced
	.venv/dbt112/bin/pytest -n 2 -m core $(ARGS)

test-dbt2: $(BIN)/dbt2
	$(PYTEST) --dbt2=$(BIN)/dbt2 $(ARGS)

.venv/dbt112/.synced: tests/versions/dbt112.txt .venv/.synced
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) --override $< --editable . hypothesis playwright pytest pytest-xdist
	@touch $@

$(BIN)/dbt2: tests/versions/dbt2.sh | .venv/.synced
	$< .venv

SQL := macros models tests/singular

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfmt --check --no-progressbar $(SQL)
	@echo "Checking for SQL lines over 100 columns, which sqlfmt lets pass inside Jinja"
	@! grep -rnE --include='*.sql' '.{101}' $(SQL)
	$(BIN)/sqlfluff lint models tests/singular

format: setup
	$(BIN)/python scripts/hide_private_macros.py
	$(BIN)/ruff format
	$(BIN)/sqlfmt --no-progressbar $(SQL)

bench: $(BIN)/dbt2
	$(BIN)/python -m benchmarks $(ARGS)

docs: setup
	test -f data/source.duckdb || $(BIN)/highwater generate
	test -f data/warehouse.duckdb || $(BIN)/dbt build
	$(BIN)/dbt docs generate
	$(BIN)/dbt docs serve $(ARGS)
