PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo

.PHONY: setup demo demo-loop demo-paper test lint check-package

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

demo: demo-loop demo-paper

# Attack, harden and gate. Without MODEL, on a tiny stand-in, so that nothing is downloaded.
demo-loop: setup
	BIN=$(BIN) scripts/demo_loop.sh $(DEMO)-loop $(MODEL)

demo-paper: setup
	ALLENNLP_LOG_LEVEL=WARNING $(BIN)/adventure train training_configs/demo.jsonnet -s $(DEMO) --force
	@printf '\nPairs that the seq2seq generators wrote, which are rough after so little data:\n'
	@head -n 3 $(DEMO)/generators_trained.jsonl
	@printf '\nPairs that the rules make from the test set:\n'
	$(BIN)/adventure augment fixtures/demo/test.jsonl -o $(DEMO)/augmented.jsonl
	@head -n 6 $(DEMO)/augmented.jsonl
	@printf '\nPredictions:\n'
	head -n 3 fixtures/demo/test.jsonl | $(BIN)/adventure predict $(DEMO)/model.tar.gz -
	@printf '\nThe robustness report:\n'
	$(BIN)/adventure report $(DEMO)/model.tar.gz --data demo=fixtures/demo/test.jsonl -o $(DEMO)/report.html

test: setup
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Slow, and needs about 7 GB in the temporary folder.
check-package:
	PYTHON=$(PYTHON) scripts/check_package.sh
