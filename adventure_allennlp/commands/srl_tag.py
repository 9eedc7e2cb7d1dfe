"""Tag the sentences of pair files with semantic roles, into a cache.

Each distinct sentence is tagged once. Run the command again to add files, or to go on after an
interruption. A config names the cache under dataset_reader.tokenizer.cache.
"""

import argparse
import sys

from adventure_allennlp.commands._options import add_reading_options, option, reading_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="pair files, labelled or not")
    tagger = "an AllenNLP `srl` or `srl_bert` archive"
    option(parser, "--tagger ARCHIVE", tagger, "runs/srl/tagger/model.tar.gz")
    option(parser, "-o --cache CACHE", "the cache to create or add to", "runs/srl/tags.sqlite")
    option(parser, "--batch-size N", "predicates in a batch", 128)
    parser.add_argument("--device", default="cpu", help="cpu (the default), cuda or cuda:N")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers.devices import torch_device
    from adventure_allennlp.pairs import read_pairs
    from adventure_allennlp.srl.cache import TagCache
    from adventure_allennlp.srl.tagger import Tagger

    sentences = (
        sentence
        for path in args.files
        for pair in read_pairs(path, labelled=False, **reading_options(args))
        for sentence in (pair.premise, pair.hypothesis)
    )
    device = torch_device(args.device)
    number = (device.index or 0) if device.type == "cuda" else -1
    tagger = Tagger(args.tagger, batch_size=args.batch_size, cuda_device=number)
    tagged, present = TagCache(args.cache, tagger).fill(sentences)
    print(
        f"{args.cache}: of the distinct sentences, tagged {tagged:,}, "
        f"and found {present:,} in the cache.",
        file=sys.stderr,
    )
