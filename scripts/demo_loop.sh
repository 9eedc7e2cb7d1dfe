#!/bin/sh
# Attacks a model, hardens it and gates it, on the demo corpus: demo_loop.sh FOLDER [MODEL]
set -eu

folder=$1
data=fixtures/demo
PATH=${BIN:-.venv/bin}:$PATH

step() { printf '\n== %s\n' "$1"; }
run() { echo "\$ $*" && "$@"; }

rm -rf "$folder/stand_in" "$folder/hardened" "$folder/hardened.private"
if [ $# -gt 1 ]; then
    model=$2 rules=
    set -- --pairs 1500
else
    step "Training a tiny stand-in, which knows little. For a real model: make demo MODEL=NAME"
    model=$folder/stand_in rules=--rules=negate,hedge # All that so small a model can learn.
    python scripts/demo_model.py $data/train.jsonl "$model"
    # It has little to forget, and needs larger steps than a pretrained model.
    set -- --pairs 4000 --attack 0 --max-drop 0.2 --min-agreement 0 \
        --learning-rate 0.002 --frozen-share 0
fi

step "Find where it breaks"
run adventure attack "$model" $data/test.jsonl $rules -o "$folder/failures.jsonl" \
    --html "$folder/attack.html"

step "Fix it, on other sentences"
run adventure harden "$model" --train $data/train.jsonl --dev $data/dev.jsonl $rules \
    -o "$folder/hardened" "$@"

step "Gate it on the failures. The model as it was fails, with status 3"
set -- --data "$folder/failures.jsonl" --probe 0 --fail-under 0.25
run adventure report "$model" "$@" || test $? -eq 3

step "The hardened model passes"
run adventure report "$folder/hardened" "$@" -o "$folder/report.html"
