#!/bin/sh
# Uses the package as someone with no checkout would: from a wheel and from a git URL, each in an
# empty environment. Both come from the last commit. Name `wheel` or `git` to check only one.
set -eu

python=${PYTHON:-python3}
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
export ALLENNLP_LOG_LEVEL=WARNING
unset PYTHONPATH NLTK_DATA

check() {
    echo "== Installing $1"
    "$python" -m venv --clear "$scratch/environment"
    "$scratch/environment/bin/pip" install --quiet "$1"
    adventure=$scratch/environment/bin/adventure
    cd "$(mktemp -d "$scratch/work.XXXXXX")"
    "$adventure" init .

    test_file=fixtures/demo/test.jsonl
    train="train training_configs/demo.jsonnet -s run"
    for command in "$train" "augment $test_file"; do
        # shellcheck disable=SC2086
        "$adventure" $command 2>&1 | grep 'Run `adventure setup`'
    done

    "$adventure" setup
    # shellcheck disable=SC2086
    "$adventure" $train -o '{train_data_path: "fixtures/demo/dev.jsonl"}' # Small, to save time.
    "$adventure" predict run/model.tar.gz $test_file --silent --output-file predictions.jsonl
    test "$(grep -c '"probs"' predictions.jsonl)" -eq "$(wc -l < $test_file)"
    "$adventure" augment $test_file -o generated.jsonl
    grep -q '"rule"' generated.jsonl
    "$adventure" report run/model.tar.gz --data demo=$test_file --probe 10 -o report.html
    grep -q '</html>' report.html
    echo "== Passed: $1"
}

[ $# -gt 0 ] || set -- wheel git
for route in "$@"; do
    case $route in
    wheel)
        git clone --quiet "$repository" "$scratch/source"
        "$python" -m pip wheel --quiet --no-deps --wheel-dir "$scratch/dist" "$scratch/source"
        rm -rf "$scratch/source"
        check "$scratch"/dist/*.whl
        ;;
    git) check "git+file://$repository" ;;
    *) echo "usage: $0 [wheel] [git]" >&2 && exit 2 ;;
    esac
done
