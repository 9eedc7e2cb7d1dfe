import csv
import io
import json
from unicodedata import normalize

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from adventure_allennlp import Label, Pair, read_pairs, write_pairs

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

awkward = st.sampled_from([*"ab \t\n,;\"'=+-@\\{}[]é\u2028\x1d", '""', "\ufeff"])
letters = st.characters(exclude_categories=["Cs"], exclude_characters="\0\r")
sentences = (
    st.lists(awkward | letters, max_size=8)
    .map(lambda parts: normalize("NFC", "".join(parts)).strip())
    .filter(lambda text: text and not text.startswith("\ufeff") and "\n\ufeff" not in text)
)
pair_lists = st.lists(
    st.builds(Pair, sentences, sentences, st.sampled_from(Label)), min_size=1, max_size=4
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet"])
@seeded
@given(pairs=pair_lists)
@example(pairs=[Pair("a\n\tb", '"c"', Label.NEUTRAL), Pair("'=1", "a\tb\nc", Label.NEUTRAL)])
def test_what_is_written_reads_back(folder, suffix, pairs):
    write_pairs(pairs, folder / f"pairs{suffix}")
    assert list(read_pairs(folder / f"pairs{suffix}")) == pairs


@seeded
@given(
    pairs=pair_lists,
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    bom=st.sampled_from(["", "\ufeff"]),
)
def test_any_csv_dialect_reads_back(folder, pairs, delimiter, quoting, ending, bom):
    # A leading apostrophe may be a spreadsheet's escape, so it does not start these sentences.
    pairs = [Pair(f"P{p.premise}", f"H{p.hypothesis}", p.label) for p in pairs]
    text = io.StringIO(newline="")
    table = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    table.writerow(["premise", "hypothesis", "label"])
    table.writerows((p.premise, p.hypothesis, p.label) for p in pairs)
    (folder / "table").write_bytes((bom + text.getvalue()).encode())
    assert list(read_pairs(folder / "table")) == pairs


@seeded
@given(pairs=pair_lists, indent=st.none() | st.integers(0, 2), ascii_only=st.booleans())
def test_any_json_array_reads_back(folder, pairs, indent, ascii_only):
    records = [{"premise": p.premise, "hypothesis": p.hypothesis, "label": p.label} for p in pairs]
    text = json.dumps(records, indent=indent, ensure_ascii=ascii_only)
    (folder / "array").write_bytes(text.encode())
    assert list(read_pairs(folder / "array")) == pairs
