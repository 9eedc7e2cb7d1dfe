#!/bin/sh
# Uses the package as someone with no checkout would: from a wheel and from a git URL, each in an
# empty environment, light, then through the tutorial, and then in full. Both
# come from the last commit. Name `wheel` or `git` to check only one.
set -eu

python=${PYTHON:-python3}
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
export ALLENNLP_LOG_LEVEL=WARNING
unset PYTHONPATH

environment=$scratch/environment
adventure=$environment/bin/adventure
test_file=fixtures/demo/test.jsonl

fail() { echo "== Failed: $1" >&2 && exit 1; }
has() { "$environment/bin/python" -m pip show --quiet "$1" 2> /dev/null; }
version() { "$environment/bin/python" -m pip show "$1" | sed -n 's/^Version: //p'; }

# advises TEXT ARGUMENT...: the command must end by saying TEXT.
advises() {
    text=$1 && shift
    "$adventure" "$@" 2>&1 | tail -n 1 | grep -F "$text" || fail "adventure $* did not say $text"
}

install() {
    echo "== Installing $1"
    "$python" -m venv --clear "$environment"
    "$environment/bin/pip" install --quiet "$1"
    cd "$(mktemp -d "$scratch/work.XXXXXX")"
    site=$("$environment/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    git -C "$repository" ls-tree -r --name-only HEAD adventure_allennlp | while read -r file; do
        test -f "$site/$file" || fail "$file is not in the package"
    done
    "$adventure" init .
}

check_light() {
    ! has torch || fail "pip install brought torch"
    advises 'adventure setup --light' augment $test_file
    "$adventure" setup --light
    megabytes=$(du -sm "$environment" | cut -f 1)
    echo "== The light install takes $megabytes MB"
    test "$megabytes" -lt 950 || fail "that is 1 GB or more"
    "$adventure" augment $test_file -o generated.jsonl
    grep -q '"rule"' generated.jsonl
    "$adventure" explain $test_file -o explained.jsonl
    grep -q '"label": "entailment"' explained.jsonl
    "$environment/bin/python" -c 'import adventure_allennlp.api'
    advises 'Run `adventure setup`' train training_configs/demo.jsonnet -s run
    advises '[hf]' predict some/model $test_file
}

check_hf() {
    "$environment/bin/pip" install --quiet "$1"
    "$adventure" setup --light
    echo "== The tutorial, as written, on transformers $(version transformers)"
    # A gate may fail, with status 3.
    sed -n '/^```sh$/,/^```$/p' "$repository/docs/tutorial.md" | grep -v '^```' |
        sed -E '/--max-missed|--fail-under/s/$/ || test $? -eq 3/' > tutorial.sh
    PATH=$environment/bin:$PATH sh -ex tutorial.sh
    XDG_CACHE_HOME=$scratch HF_HOME=$scratch/hf "$adventure" predict \
        study/fixtures/demo/bikes/hardened $test_file --backend onnx > predictions.jsonl
    test "$(grep -c '"probs"' predictions.jsonl)" -eq "$(wc -l < $test_file)"
    ! has allennlp || fail "the hf extra brought AllenNLP"
}

check_full() {
    torch=$(version torch 2> /dev/null)
    "$adventure" setup
    test "${torch:-$(version torch)}" = "$(version torch)" || fail "setup replaced torch $torch"
    "$adventure" train training_configs/demo.jsonnet -s run \
        -o '{train_data_path: "fixtures/demo/test.jsonl"}' # Small, to save time.
    "$adventure" predict run/model.tar.gz $test_file --output-file scored.jsonl
    test "$(grep -c '"probs"' scored.jsonl)" -eq "$(wc -l < $test_file)"
    "$environment/bin/allennlp" evaluate "$repository/fixtures/archives/0.1.0-robust.tar.gz" \
        $test_file --output-file metrics.json
    grep -q accuracy metrics.json
    "$adventure" report run/model.tar.gz --data demo=$test_file --probe 10 -o report.html
    grep -q '</html>' report.html
    echo "== Passed, in $(du -sm "$environment" | cut -f 1) MB"
}

[ $# -gt 0 ] || set -- wheel git
for route in "$@"; do
    case $route in
    wheel)
        git clone --quiet "$repository" "$scratch/source"
        "$python" -m pip wheel --quiet --no-deps --wheel-dir "$scratch/dist" "$scratch/source"
        rm -rf "$scratch/source"
        install "$scratch"/dist/*.whl
        check_light
        check_hf "$(echo "$scratch"/dist/*.whl)[hf]"
        ;;
    git)
        # An older pip takes `NAME @ URL` only if the URL has a host.
        url=git+file://localhost$repository@$(git -C "$repository" rev-parse HEAD)
        install "$url"
        check_light
        check_hf "adventure-allennlp[hf] @ $url"
        ;;
    *) echo "usage: $0 [wheel] [git]" >&2 && exit 2 ;;
    esac
    check_full
done
