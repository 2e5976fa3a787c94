PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The tests start hundreds of processes, which are slow without byte code.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto

.PHONY: run test lint wheel bench validate

# numba is slow to install, so it waits for a command that uses it.
run: $(VENV)/$(if $(findstring compiled,$(ARGS))$(filter bets,$(ARGS)),fast,plain).stamp
	@$(BIN)/pitboss $(ARGS)

test: $(VENV)/test.stamp
	$(PYTEST) -m "not long" $(ARGS)

lint: $(VENV)/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: $(VENV)/lint.stamp
	$(BIN)/python .ci/check_install.py

bench: $(VENV)/bench.stamp
	$(BIN)/python -m benchmarks $(ARGS)

validate: $(VENV)/test.stamp
	$(PYTEST) -m long
	$(BIN)/python -m benchmarks.validate $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Pitboss needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -m venv $(VENV) >&2

# Each stamp stands for a set of extras. Set-up writes to standard error, to keep results clean.
extras.plain :=
extras.fast := [fast]
extras.test := [test]
extras.lint := [test,lint]
extras.bench := [fast,bench]

$(VENV)/%.stamp: pyproject.toml | $(BIN)/pip
	@echo "Installing Pitboss into $(VENV) ..." >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable ".$(extras.$*)" >&2
	@touch $@
