import pytest

from adventure_allennlp.language.paragraphs import sentence_spans


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Vale signed Order No. 12 on Jan. 5.",
        "Dr. Vale signed Order No. 12 on Jan. 5. ¦Mr. J. Ross left.",
        "The answer is no. ¦Prices rose.",
        "It was sold to Acme Inc. ¦The price was $4.50. ¦Acme Inc. Chairman Lee left.",
        "The U.S. Army came at 3 p.m. Monday, e.g. The Rangers. ¦It left at 4 p.m. ¦We stayed.",
        "It opened (in May. ¦The roof leaked. ¦It closed.",
        "It opened (see p. 4. It is short) in May. ¦(It closed.) ¦We left.",
        "the mill closed. ¦mr. lee left the u.s. on jan. 5. ¦was he sad? ¦no.",
        "The mill closed . ¦police said so .",
        "Talks go on in wales. ¦` it is over,' he said.¦The end came.",
        '"Is it over?" she asked. ¦"Yes." ¦He left... and came back.',
        "It costs $5.[1] ¦It is red. [2][3] ¦**Note:** it fades. ¦$5 is cheap.",
        "It is at example.org/a.b and needs version 2.1. ¦It boils at 100 °C. ¦Steam rises.",
        "  ¦1. Open it\n¦2. Shut it\n\n¦# Fees\n¦They are due\nin May.\n",
        "今天下雨了。¦明天晴。",
    ],
)
def test_splits(marked):
    text = marked.replace("¦", "")
    expected = [part.strip() for part in marked.split("¦") if part.strip()]
    assert [text[start:end] for start, end in sentence_spans(text)] == expected


@pytest.mark.parametrize("piece", ["", " ", "\n", "(", ".", ". ", "(a. B ", "Dr. ", "-", "1.", "#"])
def test_a_long_run_loses_no_text(piece):
    text = piece * 20_000
    assert "".join("".join(text[a:b] for a, b in sentence_spans(text)).split()) == "".join(
        text.split()
    )
