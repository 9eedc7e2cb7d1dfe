import pytest
from allennlp.data import Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader

from adventure_allennlp.dataset_readers.loader import AugmentingLoader
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.dataset_readers.overlap import keep_apart
from adventure_allennlp.errors import InputError

TRAIN = [(f"Dog {n} runs.", "It moves.", "entailment") for n in range(20)]
DEV = [(f"Dog {n} runs.", "It is fast.", "neutral") for n in range(18)]
DISGUISED = [(premise.upper(), "it  moves", "neutral") for premise, *_ in TRAIN]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (AugmentingLoader, {}),
        (MultiProcessDataLoader, {}),
        (MultiProcessDataLoader, {"max_instances_in_memory": 4}),
    ],
)
def test_a_few_shared_pairs_are_left_out_and_many_stop_the_run(pair_file, caplog, kind, options):
    def validated(shared, recovering=False):
        loaders = [
            kind(NliReader(), pair_file(rows, name), batch_size=1, **options)
            for rows, name in [(TRAIN, "train.jsonl"), (DEV + DISGUISED[:shared], "dev.jsonl")]
        ]
        loaders[1].index_with(Vocabulary.from_instances(loaders[1].iter_instances()))
        keep_apart(*loaders, recovering=recovering)
        return len(list(loaders[1]))

    assert validated(2) == validated(3, recovering=True) == 18
    assert "2 of 20 validation pairs are training pairs too, and are left out" in caplog.text
    with pytest.raises(InputError, match=r"3 of 21 .* line 19, .* `validation_data_path`"):
        validated(3)
