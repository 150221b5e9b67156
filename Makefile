# Every target sets up .venv for itself. The machine needs only Python 3.11+ and make.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint bench docs test-postgres test-trino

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
	$(BIN)/pytest -n 2 $(ARGS)

test-postgres test-trino: test-%: setup
	tests/servers/$*.sh $(BIN)/pytest --engine=$* -n 2 $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models tests/singular

bench: setup
	$(BIN)/python -m highwater.bench $(ARGS)

docs: setup
	test -f data/source.duckdb || $(BIN)/highwater generate
	test -f data/warehouse.duckdb || $(BIN)/dbt build
	$(BIN)/dbt docs generate
	$(BIN)/dbt docs serve $(ARGS)
