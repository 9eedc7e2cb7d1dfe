import bz2
import gzip
import json
import tracemalloc

import numpy
import pytest

from adventure_allennlp import Label, Pair, read_pairs
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import MAX_LINE_LENGTH
from adventure_allennlp.pairs.records import MAX_SENTENCE_LENGTH

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
CLEAN = [Pair("A café, open.", "It is open.", E), Pair("A dog runs.", "It is late.", N)]
RECORDS = [
    {"sentence1": p.premise, "sentence2": p.hypothesis, "gold_label": p.label} for p in CLEAN
]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
ROWS = '"A café, open.",It is open.,entailment\nA dog runs.,It is late.,neutral\n'
CSV = "premise,hypothesis,label\n" + ROWS
TAB_ROWS = "A café, open.\tIt is open.\tentailment\nA dog runs.\tIt is late.\tneutral\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="pairs.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_pairs(path, **options))

    return read


def jsonl(*labels):
    return "".join(
        json.dumps({"premise": f"P{n}", "hypothesis": "H", "label": label}) + "\n"
        for n, label in enumerate(labels)
    )


FORMS = {
    "json lines": JSONL,
    "accent apart from its letter": JSONL.replace("é", "e\u0301"),
    "no final newline": JSONL.rstrip(),
    "blank lines": "\n" + JSONL.replace("\n", "\n \n"),
    "bom and crlf": "\ufeff" + JSONL.replace("\n", "\r\n"),
    "gzip": gzip.compress(JSONL.encode()),
    "array on one line": json.dumps(RECORDS),
    "indented array with bom": "\ufeff" + json.dumps(RECORDS, indent=2),
    "wrapped": json.dumps({"version": [1], "data": RECORDS, "after": {"data": [{}]}}),
    "wrapped and indented": json.dumps({"data": RECORDS}, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "json lines with a data column": JSONL.replace("{", '{"data": [{"a": 1}], '),
    "a title that ends in a number": "NLI pairs,batch,2024\n" + CSV,
    "a line break in a name": CSV.replace("label\n", 'label,"Notes\n(if any)"\n'),
    "a label called gold": CSV.replace("label", "gold"),
    "r": "premise\thypothesis\tlabel\n1\t" + TAB_ROWS.replace("\nA", "\n2\tA"),
    "r with quotes": '"premise"\t"hypothesis"\t"label"\n'
    + "".join(
        f'"{n}"\t"{p.premise}"\t"{p.hypothesis}"\t"{p.label}"\n' for n, p in enumerate(CLEAN)
    ),
    "csv": CSV,
    "csv with bom and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "csv with cr": CSV.replace("\n", "\r"),
    "csv with empty rows and columns": CSV.replace("\n", ",,\n,,,,\n"),
    "csv with a title": "Pairs, second batch,,\n\n" + CSV,
    "csv with spaced headers": " Premise , HYPOTHESIS ,Gold Label\n" + ROWS,
    "semicolons": "premise;hypothesis;label\n" + TAB_ROWS.replace("\t", ";"),
    "label spellings": CSV.replace("entailment", "Entails").replace("neutral", " NEUTRAL"),
    "fever's labels": CSV.replace("entailment", "SUPPORTS").replace("neutral", "NOT ENOUGH INFO"),
    "joined, with other columns": CSV.replace("A dog runs.,It is late.,neutral\n", "")
    + "\ufeffLabel,Sentence2,Sentence1\nneutral,It is late.,A dog runs.\n",
    "pandas' default json": json.dumps(
        {key: {str(n): each[key] for n, each in enumerate(RECORDS)} for key in RECORDS[0]}
    ),
    "sick": "sentence_A\tsentence_B\tentailment_judgment\n" + TAB_ROWS,
    "hossain": "Text\tHypothesis\tgold_label\r\n" + TAB_ROWS.replace("\n", "\r\n"),
    "scitail without a header": TAB_ROWS.replace("entailment", "entails"),
    "tsv from a spreadsheet": TAB_ROWS.replace("A café, open.", '"A café, open."'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_pairs(read, form):
    assert read(FORMS[form]) == CLEAN


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_named(read, encoding):
    with pytest.raises(InputError, match=r"line [12]: this is not utf-8 text.*--encoding"):
        read(CSV.encode(encoding))
    assert read(CSV.encode(encoding), encoding=encoding) == CLEAN


def test_unlabelled_rows_are_skipped_and_counted(read, caplog):
    content = jsonl("entailment", "-", -1, "neutral")
    assert [(p.label, p.line) for p in read(content)] == [(E, 1), (N, 4)]
    assert "skipped 2 of 4 rows" in caplog.text
    assert [p.label for p in read(content, labelled=False)] == [E, None, None, N]


def test_integer_labels_need_names(read):
    with pytest.raises(InputError, match=r"line 1: the label 0 is a number.*--label-names"):
        read(jsonl(0, 2))
    names = ["contradiction", "neutral", "entailment"]
    assert [p.label for p in read(jsonl(0, "2", 1.0), label_names=names)] == [C, E, N]


def test_unusual_columns_and_labels_can_be_named(read):
    pairs = read(
        "claim,context,verdict\nH,P,yes\n",
        columns={"premise": "context", "hypothesis": "claim", "label": "verdict"},
        label_names={"yes": "entailment"},
    )
    assert pairs == [Pair("P", "H", E)]


def test_hans_keeps_its_negative_class_id_and_category(read):
    header = "gold_label\tsentence1\tsentence2\tpairID\theuristic\n"
    [pair] = read(header + "non-entailment\tP\tH\tex0\toverlap\n")
    assert (pair.label, pair.pair_id, pair.category) == (Label.NOT_ENTAILMENT, "ex0", "overlap")


def test_a_quote_in_a_corpus_tsv_is_text(read):
    pairs = read('"Ice melts when warm\tH\tneutral\n"Stop" he said\t"Go"\tneutral\n')
    assert pairs == [Pair('"Ice melts when warm', "H", N), Pair('"Stop" he said', '"Go"', N)]


def test_two_stray_quotes_do_not_join_the_rows_between_them(read):
    pairs = read('"One\tH\tneutral\nTwo\tH\tneutral\nThree"\tH\tneutral\n')
    assert [pair.premise for pair in pairs] == ['"One', "Two", 'Three"']


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_quoted_cell_may_span_lines(read, delimiter):
    content = 'premise|hypothesis|label\n"One\n""two"""|H|neutral\nP|H|neutral\n'
    pairs = read(content.replace("|", delimiter))
    assert [(p.premise, p.line) for p in pairs] == [('One\n"two"', 2), ("P", 4)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no pairs"),
        ("premise,hypothesis,label\n", "holds no pairs"),
        (jsonl("neutral", "", None), "only 1 of its 3 pairs has a label .* line 2"),
        (jsonl("-entailment"), "line 1: the label '-entailment' is not one of"),
        (jsonl("entailment?"), "line 1: the label .* is not one of"),
        (jsonl("neutral").replace("{", '{"probs": {}, '), "line 1: .* a model's answer"),
        ("label,prob_entailment,text1,text2\nneutral,0,P,H", "line 2: .* a model's answer"),
        ("Label,Prob Entailment,text1,text2\nneutral,0,P,H", "line 2: .* a model's answer"),
        (jsonl("-"), "none of its 1 pairs has a label"),
        (JSONL.replace('"It is late."', '" "'), r"line 2: the hypothesis \(sentence2\) is empty"),
        (JSONL.replace('"It is late."', "[1]"), "line 2: the hypothesis .* not text"),
        (JSONL.replace("It is late.", r"\ud83d"), "line 2: .* half of a Unicode character"),
        (JSONL + '{"sentence1": "cut', "line 3: .* not valid JSON"),
        (JSONL + "3\n", "line 3: expected an object"),
        (JSONL + '{"a":' + "[" * 100_000, "line 3: .*too deep"),
        (json.dumps(RECORDS, indent=1)[:-2], "line 7: the record is not valid JSON"),
        ('{"question": "Q"}', "line 1: found no premise among 'question'.*--columns premise="),
        (jsonl("neutral", "maybe"), "line 2: the label 'maybe' is not one of"),
        ("a,b,c\n1,2,x\n", "line 1: found 'a,b,c', and no known header"),
        ("premise,hypothesis,label,Label\n", "line 1: two columns are called"),
        (CSV + "P, with a comma,H,neutral\n", "line 4: the row has 4 cells"),
        (CSV + '"never closed,H,neutral\nP,H,neutral\n', "line 4: the row is not valid CSV"),
        (json.dumps({"test": RECORDS}, indent=1), "line 1: the pairs are under 'test'"),
        ('[{"a":' + "[" * 100_000, "line 1: .*too deep"),
        ("Pairs,batch,2024\na,b,c\n", "line 1: .* no known header"),
        (
            "premise\thypothesis\tlabel\n1\tP\tH\tneutral\nP\tH\tneutral",
            "line 3: .* 3 cells",
        ),
        (CSV + "P,,\n", "line 4: the hypothesis is empty"),
        (bz2.compress(CSV.encode()), "not utf-8 text. Unpack"),
        (gzip.compress(JSONL.encode())[:-9], "damaged or cut short"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(InputError, match=rf"pairs\.txt.*{message}"):
        read(content)


def test_a_format_that_is_not_text_is_named(read):
    with pytest.raises(InputError, match="is in the xls format"):
        read(b"\xd0\xcf\x11\xe0" + bytes(99), "pairs.xls")


def test_the_sentence_limit_is_exact(read):
    longest = "x " * (MAX_SENTENCE_LENGTH // 2 - 1) + "xx"
    assert read(f"{longest}\tH\tneutral")[0].premise == longest
    with pytest.raises(InputError, match="line 1: the premise has 100,001 characters"):
        read(f"{longest}x\tH\tneutral")


@pytest.mark.parametrize(
    "text", ["See https://example.org/" + "a%2F" * 300, "今天天气很好，" * 300]
)
def test_a_long_stretch_without_a_space_is_read(read, text):
    assert read(f"{text}\tH\tneutral")[0].premise == text


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_huge_cell_in_another_column_is_read(read, delimiter):
    content = f'premise|hypothesis|label|page\nP|H|neutral|"{"x, " * 50_000}"\n'
    assert read(content.replace("|", delimiter)) == [Pair("P", "H", N)]


def test_an_empty_sentence_is_skipped_with_a_row_that_is_marked_as_unlabelled(read, caplog):
    content = "premise,hypothesis,label\n,H,-1\nP,H,neutral\nP,,-\nP,H,neutral\n"
    for labelled in (True, False):
        assert [pair.line for pair in read(content, labelled=labelled)] == [3, 5]
    assert caplog.text.count("skipped 2 of 4 rows") == 2


def test_the_advice_for_a_number_suggests_no_order(read):
    with pytest.raises(InputError) as raised:
        read(jsonl(0))
    assert "entailment" not in str(raised.value).partition("is a number")[2]


def test_records_in_a_document_know_their_lines_and_keep_their_values(read):
    other = {"gap": float("nan"), "note": 'said "a": NaN', "numbers": [10**30, 0.5]}
    pairs = read(json.dumps({"data": [record | other for record in RECORDS]}, indent=1))
    assert [pair.line for pair in pairs] == [3, 14]
    assert pairs[1].extras == other | {"gap": None}


@pytest.mark.parametrize("start", ["", CSV, "[", JSONL])
def test_a_gigabyte_of_blank_lines_is_refused_at_a_stated_limit(read, start, monkeypatch):
    monkeypatch.setattr("adventure_allennlp.files.MAX_BLANK_LINES", 20_000)
    with pytest.raises(InputError, match="over 20,000 lines in a row are blank"):
        read(gzip.compress(start.encode()) + gzip.compress(b"\n" * 10**6) * 1000)


@pytest.mark.parametrize("start", ['{"premise": "', '[{"premise": "', CSV + '"'])
def test_an_endless_line_is_refused_in_bounded_memory(read, start):
    megabyte = gzip.compress(b"x" * 1_000_000)
    bomb = gzip.compress(start.encode()) + megabyte * 1000
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="20,000,000 characters"):
            read(bomb)
        assert tracemalloc.get_traced_memory()[1] < 10 * MAX_LINE_LENGTH
    finally:
        tracemalloc.stop()


def test_a_one_line_array_may_be_longer_than_a_line(read, monkeypatch):
    for module in ("files", "pairs.json_records"):
        monkeypatch.setattr(f"adventure_allennlp.{module}.MAX_LINE_LENGTH", 1_000_000)
    assert read(json.dumps(RECORDS * 15_000)) == CLEAN * 15_000
    assert read(json.dumps({"data": RECORDS * 15_000, "n": 1})) == CLEAN * 15_000
    frame = {key: dict.fromkeys(range(2000), "word " * 600) for key in ("premise", "hypothesis")}
    assert len(read(json.dumps(frame), labelled=False)) == 2000


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ("supported|Consistent|**Entailment**", E),
        ("REFUTES", C),
        (
            "¬entailment|!entailment|~ entailed|unsupported|Not supported|hallucinated",
            "not_entailment",
        ),
    ],
)
def test_other_names_for_labels(read, names, label):
    assert {pair.label for pair in read(jsonl(*names.split("|")))} == {label}


@pytest.mark.parametrize(
    ("last", "row"),
    [
        ("label", "Yesterday, a dog ran.,An animal ran."),
        ("label", "It cost 1,000 dollars.,It was dear."),
        ("label", "A dog ran.,entailment"),
        ("notes", "Yesterday, a dog ran.,An animal ran."),
        ("notes", "A dog ran.,Yesterday, an animal ran."),
        ("notes", "In 1990, John ran.,An animal ran."),
        ("notes", "He left, sadly.,He left."),
        ("id", "It cost $1,000 or so.,It was dear."),
    ],
)
def test_slipped_cells_are_refused_where_no_label_is_needed(read, last, row):
    with pytest.raises(InputError, match=r"line 3: .* double quotes"):
        read(f"premise,hypothesis,{last}\nP,H,\n{row}\n", labelled=False, strict_labels=False)


@pytest.mark.parametrize("end", [", ", ", cannot be told", ",neutral", ""])
def test_spaces_after_commas_are_no_slip(read, end):
    content = f"premise,hypothesis,label\na dog runs, it is late{end}\n"
    assert read(content, labelled=False, strict_labels=False)[0].hypothesis == "it is late"


@pytest.mark.parametrize(
    "row", ['"He is 1",200 men ran.,', "He is 1,200 men ran.,0", '"Run", He ran.,x', "7,200 ran.,"]
)
def test_quotes_or_a_label_vouch_for_a_row(read, row):
    assert read(f"premise,hypothesis,notes\n{row}\n", labelled=False)


def test_a_slip_at_a_semicolon_and_an_unknown_second_header_are_refused(read):
    with pytest.raises(InputError, match="line 2: the ';' after 'He ran'"):
        read("premise;hypothesis;notes\nHe ran; she sat.;He ran.\n", labelled=False)
    with pytest.raises(InputError, match="line 4: this seems to be another header"):
        read(CSV + "hyp,prem,Label\nH,P,neutral\n", labelled=False, strict_labels=False)


@pytest.mark.parametrize(
    "cell", ["['a', None, 'b']", "('a', 'b')", "[u'a', u'b']", "[{'page_content': 'a'}, 'b']"]
)
def test_other_spellings_of_a_list(read, cell):
    assert read(f"label\ttext1\ttext2\nneutral\t{cell}\tH")[0].sources == ("a", "b")


def test_a_models_answer_is_no_gold_label(read):
    assert read("Label,probs.entailment,text1,text2,gold\nneutral,0,P,H,entails")[0].label == E
    record = {"label": "neutral", "probs": {}, "sentence1": "P", "sentence2": "H"}
    assert read(json.dumps(record), labelled=False) == [Pair("P", "H")]
    assert read(json.dumps(record | {"gold_label": "entailment"})) == [Pair("P", "H", E)]
    assert read(json.dumps(record), columns={"label": "label"}) == [Pair("P", "H", N)]


@pytest.mark.parametrize("spell", [list, json.dumps, repr, lambda texts: str(numpy.array(texts))])
def test_a_list_is_its_passages(read, spell):
    passages = ["It's open.\nCome in 🙂", 'He said "no", twice.' * 5, "a\\b"]
    [pair] = read(json.dumps({"premise": spell(passages), "hypothesis": "H"}), labelled=False)
    assert pair.premise == "\n\n".join(passages)


@pytest.mark.parametrize(
    "text", ["[1] It rains.", "['Tis late]", '["Go"] he said', "[1, 2]", "('Hi')"]
)
def test_text_in_brackets_is_text(read, text):
    assert read(json.dumps({"premise": text, "hypothesis": "H"}), labelled=False)[0].premise == text
