PYTHON ?= python3
VENV ?= .venv
PROFILE ?= standard
BIN := $(VENV)/bin

.PHONY: verify test lint bench publish smpybandits

verify: $(VENV)/.installed
	$(BIN)/verify run --profile $(PROFILE)

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	@set -e; for script in benchmarks/*.py; do echo; echo "## $$script"; echo; $(BIN)/python $$script; done

# The old audit is replaced only by one that is whole and re-checks.
publish: $(VENV)/.installed
	rm -rf build/published
	$(BIN)/verify run --out build/published
	$(BIN)/verify check build/published
	rm -rf certificates/published
	mv build/published certificates/published
	$(BIN)/python -m verify.claims.schema > docs/certificate.schema.json

# SMPyBandits needs an old SciPy, so it is audited under an interpreter of its own.
smpybandits: $(VENV)/.installed-dev build/smpybandits/.installed
	SMPYBANDITS_PYTHON="$(CURDIR)/build/smpybandits/bin/python" $(BIN)/pytest -v -s tests/trials/auditing/test_smpybandits.py

build/smpybandits/.installed:
	$(PYTHON) -m venv build/smpybandits
	build/smpybandits/bin/python -m pip install --quiet SMPyBandits==0.9.7 'scipy<1.14' 'numpy<2'
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "verify needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ $(VENV)/.installed
