"""Move word vectors towards their neighbours in lexicons (Faruqui et al. 2015).

Writes GloVe's text format, for a config's `pretrained_file`.
"""

import argparse
import sys

from adventure_allennlp.commands._options import name_list, option
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import RETROFITTED_VECTORS, safe_output

_FILES = {
    "ppdb": "data/lexicons/retrofit-ppdb-xl.txt.gz",
    "framenet": "data/lexicons/retrofit-framenet.txt.gz",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    vectors = "a GloVe file, or spacy:MODEL (default: spacy:en_core_web_lg)"
    parser.add_argument("vectors", nargs="?", default="spacy:en_core_web_lg", help=vectors)
    option(parser, "-o --output OUT", "where to write the vectors", RETROFITTED_VECTORS)
    lexicons = "wordnet, ppdb, framenet, all, or files with a word and its neighbours on each line"
    option(parser, "--lexicons A,B", lexicons, "all")
    option(parser, "--limit N", "keep the first N words, which are the most frequent", 100_000)
    option(parser, "--iterations N", "each at least halves the distance to the solution", 10)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.knowledge import retrofitting
    from adventure_allennlp.knowledge.vectors import read_vectors, write_vectors

    names = name_list(args.lexicons)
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
