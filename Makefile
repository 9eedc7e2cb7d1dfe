PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo
MODEL := cross-encoder/nli-deberta-v3-xsmall

.PHONY: setup demo test lint check-package

# Builds .venv, and is quick when there is nothing to do.
setup: .venv/.installed
	@$(BIN)/adventure setup

.venv/.installed: setup.cfg setup.py constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one, as in: make setup PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@# A torch that is already there stays, since it may be the CPU build.
	@if $(BIN)/python -m pip show --quiet torch 2> /dev/null; then grep -v '^torch==' constraints.txt; else cat constraints.txt; fi > .venv/constraints.txt
	$(BIN)/python -m pip install --quiet --constraint .venv/constraints.txt --editable '.[full,dev]'
	touch $@

demo: setup
	@BIN=$(BIN) scripts/demo.sh $(DEMO) $(MODEL)

test: setup
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Slow, and needs about 7 GB in the temporary folder.
check-package:
	PYTHON=$(PYTHON) scripts/check_package.sh
