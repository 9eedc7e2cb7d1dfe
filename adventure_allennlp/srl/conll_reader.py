"""Training data for a semantic role labeller."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Optional

from allennlp.data import DatasetReader, Instance
from allennlp_models.common.ontonotes import Ontonotes, OntonotesSentence
from allennlp_models.structured_prediction.dataset_readers.srl import SrlReader

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import missing_file, read_lines

_COLUMNS_BESIDE_ROLES = 12
_PART_OF_SPEECH = 4


@DatasetReader.register("srl_conll")
class ConllSrlReader(SrlReader):
    """allennlp-models' `srl` reader, which takes a folder, for a single file too, gzipped or not.

    Registered as `srl_conll`. The columns are those of CoNLL-2012.
    """

    def _read(self, file_path: str) -> Iterator[Instance]:
        if not Path(file_path).exists():
            raise missing_file(file_path)
        return super()._read(file_path)

    @staticmethod
    def _ontonotes_subset(
        ontonotes: Ontonotes, file_path: str, domain: Optional[str]
    ) -> Iterator[OntonotesSentence]:
        is_folder = Path(file_path).is_dir()
        paths = sorted(ontonotes.dataset_path_iterator(file_path)) if is_folder else [file_path]
        for path in paths:
            if domain is None or f"/{domain}/" in str(path):
                for is_sentence, lines in groupby(read_lines(path), lambda line: _is_word(line[1])):
                    if is_sentence:
                        yield _parse_sentence(ontonotes, list(lines), path)


def _is_word(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")


def _parse_sentence(
    ontonotes: Ontonotes, lines: list[tuple[int, str]], path: str
) -> OntonotesSentence:
    first_number, first_line = lines[0]
    expected = max(len(first_line.split()), _COLUMNS_BESIDE_ROLES)
    rows = []
    for number, line in lines:
        columns = line.split()
        if len(columns) != expected:
            raise InputError(
                f"{path}, line {number}: expected {expected} columns, found {len(columns)}. In "
                f"CoNLL-2012 a word has {_COLUMNS_BESIDE_ROLES}, and one more for each predicate."
            )
        # This mark skips the parse tree, which roles do not need and a word like ":)" breaks.
        columns[_PART_OF_SPEECH] = "XX"
        rows.append(" ".join(columns))
    try:
        return ontonotes._conll_rows_to_sentence(rows)
    except (ValueError, IndexError) as error:
        raise InputError(
            f"{path}, line {first_number}: the sentence that starts here is not in CoNLL-2012 "
            f"format ({error}). Check its numbers and brackets."
        ) from None
