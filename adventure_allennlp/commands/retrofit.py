"""Move word vectors towards their neighbours in lexicons (Faruqui et al. 2015).

Writes GloVe's text format, for a config's `pretrained_file`.
"""

import argparse
import sys

from adventure_allennlp.commands._options import positive_integer
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import RETROFITTED_VECTORS, safe_output
from adventure_allennlp.public_data.catalogue import RETROFITTING_LEXICONS

_FILES = {name: f"data/{file}" for name, file in RETROFITTING_LEXICONS.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "vectors",
        nargs="?",
        default="spacy:en_core_web_lg",
        metavar="VECTORS",
        help="a GloVe file, or spacy:MODEL (default: %(default)s)",
    )
    parser.add_argument(
        "-o",
        "--output",
        default=RETROFITTED_VECTORS,
        metavar="OUT",
        help="(default: %(default)s)",
    )
    parser.add_argument(
        "--lexicons",
        default="all",
        metavar="A,B",
        help="wordnet, ppdb, framenet, all (the default), or files that have a word and then its "
        "neighbours on each line",
    )
    parser.add_argument(
        "--limit",
        type=positive_integer,
        default=100_000,
        metavar="N",
        help="keep the first N words, which are the most frequent (default: %(default)s)",
    )
    parser.add_argument(
        "--iterations", type=positive_integer, default=10, metavar="N", help="(default: 10)"
    )


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.knowledge import retrofitting
    from adventure_allennlp.knowledge.vectors import read_vectors, write_vectors

    names = [name.strip() for name in args.lexicons.split(",")]
    if "all" in names:
        names = [name for name in [*_FILES, "wordnet", *names] if name != "all"]
    files = [_FILES.get(name, name) for name in names if name != "wordnet"]
    with safe_output(args.output, inputs=[args.vectors, *files]) as output:
        entries = [entry for file in files for entry in retrofitting.file_entries(file)]
        words, vectors = read_vectors(args.vectors, limit=args.limit)
        if "wordnet" in names:
            entries += retrofitting.wordnet_entries()
        graph = retrofitting.word_graph(words, entries)
        if not graph.nnz:
            raise InputError(
                f"{args.lexicons} relates no two words of {args.vectors}, so nothing would change. "
                "Each line of a lexicon is a word and then its neighbours, separated by spaces."
            )
        write_vectors(words, retrofitting.retrofit(vectors, graph, args.iterations), output)
    print(
        f"Wrote {len(words):,} vectors to {args.output}. {graph.nnz // 2:,} edges link "
        f"{(graph.sum(axis=1) > 0).sum():,} of the words; the rest are unchanged.",
        file=sys.stderr,
    )
