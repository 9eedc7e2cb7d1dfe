#!/bin/sh
# Checks answers with a pretrained model, attacks it, and trains the paper's system:
# demo.sh FOLDER MODEL
set -eu

folder=$1 model=$2
PATH=${BIN:-.venv/bin}:$PATH
export ALLENNLP_LOG_LEVEL=ERROR

step() { printf '\n== %s\n' "$1"; }
run() { echo "\$ $*" && "$@"; }

step "1 of 3: which claims do the sources support? The first run downloads the model."
run adventure check "$model" fixtures/demo/answers.jsonl --html "$folder/checked.html"

step "2 of 3: which errors would it let through?"
run adventure attack "$model" --documents fixtures/demo/policy.md --html "$folder/attack.html"

step "3 of 3: the paper's system trains from Jsonnet, on a small corpus."
export OMP_NUM_THREADS=1 # So small a model only loses by more.
run adventure train training_configs/demo.jsonnet -s "$folder/paper" --force
sed -n 's/.*"best_validation_accuracy": \([0-9.]\{1,4\}\).*/Its accuracy on the dev pairs is \1./p' "$folder/paper/metrics.json"

step "Done. Open $folder/checked.html, and then $folder/attack.html."
