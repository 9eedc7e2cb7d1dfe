"""Sound mode's speed beside nlpaug's WordNet augmenter, and how it scales with its input.

    python benchmarks/augment.py speed data/snli/dev.jsonl.gz --peers DIR
    python benchmarks/augment.py scaling data/snli/train_10pct.jsonl.gz

Each measurement has a process and a thread to itself, and start-up is left out. nlpaug needs an
older NLTK, so it goes in DIR, with NLTK's `corpora/wordnet`, `corpora/omw-1.4` and
`taggers/averaged_perceptron_tagger` under DIR/nltk_data:

    pip install --no-deps --target DIR nlpaug nltk==3.8.1 pandas gdown pytz python-dateutil six
    pip install --no-deps --target DIR beautifulsoup4 soupsieve
"""

import argparse
import gc
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from itertools import islice

OUTPUTS = 5
WARM_UP = 300


def started():
    gc.collect()  # Else the first full collection would charge start-up's garbage to the work.
    return time.process_time()


def ours(sentences):
    from adventure_allennlp import Augmenter

    augmenter = Augmenter()
    augmenter(sentences[:WARM_UP], limit=OUTPUTS)
    start = started()
    pairs = augmenter(sentences[WARM_UP:], limit=OUTPUTS)
    seconds = time.process_time() - start
    return {"outputs": len({(p.premise, p.hypothesis) for p in pairs}), "seconds": seconds}


def nlpaug(sentences):
    from nlpaug.augmenter.word import SynonymAug

    augmenter = SynonymAug(aug_src="wordnet")
    for sentence in sentences[:WARM_UP]:
        augmenter.augment(sentence, n=OUTPUTS)
    start = started()
    results = [(text, augmenter.augment(text, n=OUTPUTS)) for text in sentences[WARM_UP:]]
    seconds = time.process_time() - start
    return {"outputs": sum(len(set(new) - {text}) for text, new in results), "seconds": seconds}


def stream(job):
    from adventure_allennlp import Augmenter, read_pairs

    path, size = job
    augmenter = Augmenter()
    augmenter("A man is holding a red cup.")
    start = started()
    outputs = sum(1 for _ in augmenter.stream(islice(read_pairs(path), size)))
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {"outputs": outputs, "seconds": seconds, "peak": peak}


def measure(function, job, **environment):
    done = subprocess.run(
        [sys.executable, __file__, "--measure", function.__name__],
        input=json.dumps(job),
        env=os.environ | {"OMP_NUM_THREADS": "1"} | environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def speed(args):
    from adventure_allennlp import read_pairs

    sentences = list(dict.fromkeys(pair.premise for pair in read_pairs(args.file)))
    peers = {"PYTHONPATH": args.peers, "NLTK_DATA": os.path.join(args.peers, "nltk_data")}
    rates = {ours: [], nlpaug: []}
    for _ in range(args.repeats):
        for function, environment in ((ours, {}), (nlpaug, peers)):
            result = measure(function, sentences, **environment)
            rates[function].append(result["outputs"] / result["seconds"])
            print(f"{function.__name__}: {result['outputs']:,} in {result['seconds']:.2f} s")
    mine, theirs = map(statistics.median, rates.values())
    print(f"{len(sentences) - WARM_UP:,} sentences. Median outputs per CPU-second:")
    print(f"ours {mine:,.0f}, nlpaug {theirs:,.0f}, ratio {mine / theirs:.2f}")


def scaling(args):
    small, large = (measure(stream, (args.file, size)) for size in (args.size, 10 * args.size))
    for result in (small, large):
        print("{outputs:,} pairs in {seconds:.1f} CPU-seconds, ru_maxrss {peak:,}".format(**result))
    print(", ".join(f"{key} x{large[key] / small[key]:.2f}" for key in small))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("speed")
    command.add_argument("file")
    command.add_argument("--peers", required=True, metavar="DIR")
    command.add_argument("--repeats", type=int, default=3)
    command.set_defaults(run=speed)
    command = commands.add_parser("scaling")
    command.add_argument("file")
    command.add_argument("--size", type=int, default=4000, help="pairs in the smaller run")
    command.set_defaults(run=scaling)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(globals()[sys.argv[2]](json.load(sys.stdin))))
    else:
        main()
