"""How figures and sentences are shown."""

import html
import re
from difflib import SequenceMatcher
from itertools import pairwise

_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,:]\d+)*")


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% interval that is shown beside a rate."""
    from scipy.stats import binomtest  # It takes a second to import.

    low, high = binomtest(count, total).proportion_ci(method="wilson") if total else (0, 1)
    return float(low), float(high)


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def points(difference: float) -> str:
    return f"{100 * difference:+z.1f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def in_frame(title: str, page: str) -> str:
    """For a notebook, so that its styles and the page's leave each other alone."""
    return (
        f'<iframe title="{title}" sandbox srcdoc="{html.escape(page)}" '
        'style="width: 100%; height: 40rem; border: 0"></iframe>'
    )


def mark_differences(first: str, second: str) -> list[list[tuple[str, bool]]]:
    """Each sentence in pieces, flagging the runs of words with no counterpart in the other."""
    words = [list(_WORD.finditer(sentence)) for sentence in (first, second)]
    old, new = ([word[0].casefold() for word in each] for each in words)
    codes = SequenceMatcher(None, old, new).get_opcodes()
    changes = [code[1:] for code in codes if code[0] != "equal"]
    return [
        _pieces(first, [words[0][start:end] for start, end, _, _ in changes]),
        _pieces(second, [words[1][start:end] for _, _, start, end in changes]),
    ]


def _pieces(sentence: str, runs: list[list[re.Match[str]]]) -> list[tuple[str, bool]]:
    cuts = [cut for run in runs if run for cut in (run[0].start(), run[-1].end())]
    spans = pairwise([0, *cuts, len(sentence)])
    return [(sentence[start:end], i % 2 == 1) for i, (start, end) in enumerate(spans)]
