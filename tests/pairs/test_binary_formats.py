"""xlsx, Parquet and saved Datasets, as the usual tools write and read them."""

import datetime
import tracemalloc
import zipfile
from dataclasses import astuple, replace

import datasets
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair, Step, read_pairs, write_pairs
from adventure_allennlp.pairs.tables import read_table

PAIRS = [Pair("A café,\nopen.", "42", Label.NEUTRAL), Pair("'=1", "It is.", Label.ENTAILMENT)]
ROWS = [[pair.premise, pair.hypothesis, str(pair.label)] for pair in PAIRS]
HEADER = ["premise", "hypothesis", "label"]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet.sheet_state = "hidden" if name == "old" else "visible"
    book.save(path)
    return path


def test_a_workbook_as_people_keep_one(tmp_path):
    day = datetime.date(2024, 3, 1)
    rows = [
        ["Batch 2"],
        [],
        [None, *HEADER, "day"],
        [1, ROWS[0][0], 42, "Neutral", day],
        [],
        [2, *ROWS[1]],
    ]
    path = workbook(tmp_path / "book", old=[HEADER, ROWS[0]], notes=[["Read me"]], pairs=rows)
    pairs = list(read_pairs(path))
    assert pairs == PAIRS and [pair.line for pair in pairs] == [4, 6]
    assert pairs[0].extras == {"day": "2024-03-01 00:00:00"}


@pytest.mark.parametrize("more", [[HEADER, ROWS[0]], [["A dog runs.", "It is late.", "neutral"]]])
def test_pairs_on_two_sheets_are_refused(tmp_path, more):
    path = workbook(tmp_path / "book.xlsx", first=[HEADER, *ROWS], more=more)
    with pytest.raises(InputError, match="the sheets 'first' and 'more' each"):
        list(read_pairs(path))


def test_a_formula_with_no_saved_value_is_refused_where_it_matters(tmp_path):
    rows = [[*HEADER, "size"], [*ROWS[0], "=LEN(A2)"], ["=A2", "=B2", "=C2"]]
    pairs = read_pairs(workbook(tmp_path / "book.xlsx", pairs=rows))
    assert next(pairs) == PAIRS[0]
    with pytest.raises(InputError, match=r"row 3: a formula .* has no saved value"):
        next(pairs)


def test_a_folder_of_shards_is_read_in_order_unless_it_mixes_splits(tmp_path):
    for number, row in zip((2, 10), ROWS, strict=True):
        pd.DataFrame([row], columns=HEADER).to_parquet(tmp_path / f"train-{number}.parquet")
    assert list(read_pairs(tmp_path)) == PAIRS
    with pytest.raises(InputError, match="also an input"):
        write_pairs(PAIRS, tmp_path / "train-2.parquet", inputs=[tmp_path])
    write_pairs(PAIRS, tmp_path / "test-0.parquet")
    with pytest.raises(InputError, match="mixes the splits test, train"):
        list(read_pairs(tmp_path))


def test_a_small_parquet_file_that_expands_is_refused_in_bounded_memory(tmp_path):
    premises = pa.DictionaryArray.from_arrays([0] * 5000, ["x" * 200_000])
    table = pa.table({"premise": premises, "hypothesis": ["H"] * 5000})
    pq.write_table(table, tmp_path / "o.parquet", compression="zstd", store_schema=False)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="row 1: the premise has 200,000 characters"):
            list(read_pairs(tmp_path / "o.parquet", labelled=False))
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


def test_a_workbooks_cells_cannot_slip(tmp_path):
    path = workbook(tmp_path / "o.xlsx", pairs=[HEADER[:2], ["He is 1", "200 men ran."]])
    assert list(read_pairs(path, labelled=False)) == [Pair("He is 1", "200 men ran.")]


def test_a_lexicon_may_be_a_workbook(tmp_path):
    path = workbook(tmp_path / "terms.xlsx", terms=[["Source", "Target"], ["buy", "purchase"]])
    assert list(read_table(path, ["source", "target"])) == [
        (2, {"source": "buy", "target": "purchase"})
    ]


def test_text_in_a_workbook_stays_text(tmp_path):
    texts = ["=1+1", "#N/A", "007", "1e5", "TRUE", "2024-03-01", "@home"]
    write_pairs([Pair(text, "H", Label.NEUTRAL) for text in texts], tmp_path / "o.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "o.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_a_cell_that_excel_would_cut_is_refused(tmp_path):
    with pytest.raises(InputError, match="row 2: a cell has 40,000 characters"):
        write_pairs([Pair("a " * 20_000, "H")], tmp_path / "o.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["o.xlsx", "o.parquet"])
def test_provenance_reads_back(tmp_path, name):
    steps = (Step("a", "b", "forward", ("no",), "reverse", "So."),)
    pair = replace(PAIRS[0], line=7, rule="r", order=1, edit=("a", "b"), steps=steps, pair_id="x")
    write_pairs([pair], tmp_path / name)
    assert list(map(astuple, read_pairs(tmp_path / name))) == [astuple(pair)]


def test_parquet_keeps_a_columns_type_where_it_has_one(tmp_path):
    extras = [{"n": 1, "p": 1, "ok": True, "mix": 1}, {"n": 2, "p": 0.5, "mix": "a", "big": 2**70}]
    write_pairs([replace(PAIRS[0], extras=each) for each in extras], tmp_path / "o.parquet")
    assert [pair.extras for pair in read_pairs(tmp_path / "o.parquet")] == [
        {"n": 1, "p": 1.0, "ok": True, "mix": "1", "big": None},
        {"n": 2, "p": 0.5, "ok": None, "mix": "a", "big": str(2**70)},
    ]


def test_label_names_come_from_the_metadata(tmp_path):
    frame = pd.DataFrame([*ROWS, ["", "H", None]], columns=HEADER).assign(label=[0, 1, -1])
    names = datasets.ClassLabel(names=["neutral", "entailment"])
    data = datasets.Dataset.from_pandas(frame).cast_column("label", names)
    data.to_parquet(tmp_path / "named.parquet")
    datasets.DatasetDict(test=data).save_to_disk(tmp_path / "saved", num_shards={"test": 2})
    for name in ("named.parquet", "saved/test"):
        assert list(read_pairs(tmp_path / name)) == PAIRS
    with pytest.raises(InputError, match=r"Name one of its splits: .*saved/test"):
        list(read_pairs(tmp_path / "saved"))
    with pytest.raises(InputError, match="also an input"):
        write_pairs(PAIRS, tmp_path / "saved/test/state.json", inputs=[tmp_path / "saved/test"])
    frame.to_parquet(tmp_path / "bare.parquet")
    with pytest.raises(InputError, match="row 1: the label 0 is a number"):
        list(read_pairs(tmp_path / "bare.parquet"))


@pytest.mark.parametrize("name, what", [("o.xlsx", "an xlsx workbook"), ("o.parquet", "a Parquet")])
def test_half_a_file_is_named_for_what_it_was(tmp_path, name, what):
    write_pairs(PAIRS, path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match=f"cannot be read as {what}"):
        list(read_pairs(path))


def test_a_zip_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "pairs.zip", "w") as archive:
        archive.writestr("pairs.csv", "premise,hypothesis\nP,H\n")
    with pytest.raises(InputError, match=r"is in the zip format.*Unpack it"):
        list(read_pairs(tmp_path / "pairs.zip"))
