import itertools

import numpy as np
import pytest

from adventure_allennlp.srl.decoding import best_bio_paths
from adventure_allennlp.srl.frames import TaggedSentence, find_predicates


@pytest.mark.parametrize(
    ("frames", "roles"),
    [
        ([], "O O O"),
        (["B-V O O", "O B-V B-ARG1"], "O B-V B-ARG1"),
        (["B-ARG0 B-V O", "O B-ARG0 B-V"], "B-ARG0 B-V O"),
    ],
)
def test_roles_are_the_first_of_the_widest_frames(frames, roles):
    assert TaggedSentence(["a", "b", "c"], [f.split() for f in frames]).roles == roles.split()


@pytest.mark.parametrize(
    ("sentence", "predicates"),
    [
        ("A/DT red/JJ ball/NN", ""),
        ("Soup/NN is/VBZ cold/JJ", "is"),
        ("It/PRP is/VBZ", "is"),
        ("She/PRP is/VBZ not/RB swimming/VBG", "swimming"),
        ("It/PRP has/VBZ been/VBN eaten/VBN", "eaten"),
        ("He/PRP has/VBZ a/DT dog/NN named/VBN Rex/NNP", "has named"),
        ("He/PRP can/MD keep/VB running/VBG", "keep running"),
    ],
)
def test_predicates_are_verbs_but_not_auxiliaries(sentence, predicates):
    words, tags = zip(*(item.split("/") for item in sentence.split()), strict=True)
    assert [words[i] for i in find_predicates(words, tags)] == predicates.split()


def test_decoding_finds_the_best_valid_sequence_whatever_the_padding():
    tags = ["I-A", "O", "B-B", "B-A", "I-B"]
    lengths = [1, 2, 3, 4] * 10
    scores = np.random.default_rng(0).random((len(lengths), 4, len(tags)))
    for row, length in zip(scores, lengths, strict=True):
        row[length:] = 0

    def is_valid(path):
        names = ["O", *(tags[i] for i in path)]
        return all(b[0] != "I" or a[1:] == b[1:] for a, b in itertools.pairwise(names))

    for row, length, path in zip(scores, lengths, best_bio_paths(scores, tags), strict=True):
        valid = filter(is_valid, itertools.product(range(len(tags)), repeat=length))
        assert tuple(path[:length]) == max(valid, key=lambda p: row[range(len(p)), p].sum())
