"""What a document states, and what else it may support."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from more_itertools import map_reduce

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.senses import is_common_word
from adventure_allennlp.language.claims import Claim, asserted
from adventure_allennlp.language.evidence import Evidence, Source, Sources
from adventure_allennlp.language.names import kind_of_name
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.passages import Kind
from adventure_allennlp.language.quantities import find_quantities
from adventure_allennlp.language.sentence import SUBJECTS, Sentence
from adventure_allennlp.language.statements import is_editable
from adventure_allennlp.language.terms import terms_of
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.pairs import Step
from adventure_allennlp.resources import load_spacy

PATTERNS = {name: re.compile(text) for name, text in data.entry("documents.patterns").items()}
# A label that opens this many sentences names a speaker.
_TURNS = 3
_BESIDE_NAMES = ["attribute_ruler", "lemmatizer", "parser", "senter", "tagger", "tok2vec"]


class Draft(NamedTuple):
    """A supported sentence, the places of the passages that it needs, and how it was made."""

    text: str
    places: tuple[int, ...]
    kinds: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    # If it is from a table: its cell, and then the others of that column.
    cells: tuple[str, ...] = ()


class Facts:
    def __init__(self, text: str) -> None:
        self._source, self.sources = Source(text), Sources([text])
        self.passages = self._source.passages
        self.text = " ".join(each.text for each in self.passages)
        self._sentences: dict[str, Sentence] = {}
        self.names = _names_in(each.text for each in self.passages if each.text.endswith("."))
        self.figures = [(p.text, each) for p in self.passages for each in find_quantities(p.text)]

    def parsed(self, texts: Iterable[str]) -> list[Sentence]:
        texts = list(texts)
        new = [text for text in dict.fromkeys(texts) if text not in self._sentences]
        self._sentences.update(zip(new, parse(new), strict=True))
        return [self._sentences[text] for text in texts]

    def evidence(self, claim: str, places: Iterable[int]) -> list[Evidence]:
        """These passages, and those that `check` would find."""
        own = {Evidence(0, place, self.passages[place]) for place in places}
        return sorted(own.union(self.sources.evidence(Claim(0, 0, claim))))

    def having(self, stem: str) -> Collection[int]:
        return self._source.places.get(stem, {}).keys()

    def sharing(self, stems: Iterable[str], but: Collection[int] = ()) -> Counter[int]:
        """How many of these words each passage has."""
        return Counter(p for stem in sorted(stems) for p in self.having(stem) if p not in but)

    def statements(self) -> Iterator[Draft]:
        """The sentences that can be read alone, or can once a name stands for their pronoun."""
        labels = Counter(re.findall(r"(?:^|[.!?] )([A-Z][\w ]{1,20}: )", self.text))
        speakers = tuple(label for label, count in labels.items() if count >= _TURNS)
        found = [
            (
                place,
                _tidied(
                    piece.partition(": ")[2] if piece.startswith(speakers) else piece, each.kind
                ),
            )
            for place, each in enumerate(self.passages)
            if each.kind in (Kind.SENTENCE, Kind.ITEM)
            if not PATTERNS["conditional"].search(each.lead_in)
            for piece in PATTERNS["run_on"].split(each.text)
        ]
        fit = [t for _, t in found if PATTERNS["whole"].fullmatch(t)]
        fit = [text for text in fit if not PATTERNS["unfit"].search(text)]
        stated = {each.text: each for each in self.parsed(fit) if is_statement(each)}
        pronoun, name, source, last = "", "", 0, 0
        for place, text in found:
            opening = pronoun and place <= last + 1 and re.match(rf"({pronoun}) ", text)
            if text in stated and opening and not PATTERNS["empty_it"].match(text):
                reason = f"'{opening[1]}' stands for '{name}'"
                step = Step(opening[1], name, "equivalent", (), "equivalent", reason)
                resolved = name[0].upper() + name[1:] + text[opening.end(1) :]
                yield Draft(resolved, (source, place), ("pronoun_resolved",), (step,))
            elif text in stated and not PATTERNS["leaning"].search(text):
                (pronoun, name), source = self._topic(stated[text]), place
                yield Draft(text, (place,))
            else:
                pronoun = ""
                if text in stated and place and not PATTERNS["bound"].search(text):
                    yield Draft(text, (place - 1, place))
            last = place

    def _topic(self, sentence: Sentence) -> tuple[str, str]:
        """The pronouns that could only mean this sentence's subject, and that subject."""
        subject = sentence.roots[0].child(*SUBJECTS)
        if subject is None or subject.child("conj", "prep"):
            return "", ""
        name = sentence.text[subject.subtree()[0].start : subject.end]
        people = [n for n, kind in self.names.items() if kind == "person" and n in sentence.text]
        if people and all(each in name for each in people):
            return "He|She", max(people, key=len)
        if self.names.get(name) == "organisation":
            return "It", name
        plurals = [word for word in sentence.words if word.tag in ("NNS", "NNPS")]
        is_alone = plurals == [subject] and fits(sentence, subject, "-child:@documents.words.some")
        return ("They", name) if is_alone else ("", "")

    def cells(self) -> Iterator[tuple[int, str, str, tuple[str, ...]]]:
        """Of each cell of a table: its row's place and name, its column, and `Draft.cells`."""
        rows = {
            place: [cell.partition(": ")[::2] for cell in each.text.split("; ")]
            for place, each in enumerate(self.passages)
            if each.kind is Kind.ROW
        }
        # The rows of a table are in a run, so each is as far from its rank as the others.
        for table in map_reduce(enumerate(rows), lambda r: r[1] - r[0], lambda r: r[1]).values():
            names = Counter(rows[place][0] for place in table)
            columns = map_reduce(
                (c for p in table for c in rows[p]), lambda c: c[0], lambda c: c[1]
            )
            for place in table:
                first, *cells = rows[place]
                for column, cell in cells if names[first] == 1 else ():
                    others = (each for each in columns[column][:20] if each and each != cell)
                    if PATTERNS["cell"].fullmatch(cell):
                        yield place, first[1] or first[0], column, (cell, *dict.fromkeys(others))


def is_statement(sentence: Sentence) -> bool:
    conditions = data.entry("documents.words.statements")
    is_one = len(sentence.roots) == 1 and is_editable(sentence)
    return is_one and any(fits(sentence, sentence.roots[0], each) for each in conditions)


def content(text: str) -> set[str]:
    return {term.stem for term in terms_of(text) if term.is_content}


def _tidied(text: str, kind: Kind) -> str:
    """Without what ties it to its place. What starts in lower case is the rest of a sentence."""
    text = PATTERNS["quoted"].sub(r"\1,\2", PATTERNS["label"].sub("", text))
    text = PATTERNS["link"].sub("", asserted(text)) if text[:1].isupper() else ""
    text = re.sub(r'\.(["”])$', r"\1.", text[:1].upper() + re.sub("!$", ".", text[1:]))
    return f"{text}." if kind is Kind.ITEM and text[-1:].isalnum() else text


def _names_in(texts: Iterable[str]) -> dict[str, str]:
    """The names whose kind is sure. The recogniser often errs on one word, or on common ones."""
    kinds: dict[str, set[str | None]] = {}
    for doc in load_spacy("en_core_web_sm", exclude=_BESIDE_NAMES).pipe(texts):
        for found in doc.ents:
            name = found.text.removesuffix("'s").removesuffix("’s")
            is_rare = not all(map(is_common_word, name.lower().split()))
            kind = "organisation" if found.label_ == "ORG" and is_rare else None
            if found.label_ == "PERSON" and " " in name and name.istitle() and is_rare:
                kind = "person"
            elif found.label_ == "GPE" and name[1:].islower():
                kind = kind_of_name(name, 0, len(name))
            if PATTERNS["name"].fullmatch(name) and doc[found.start - 1].lower_ != "the":
                kinds.setdefault(name, set()).add(kind)
    names = {name: kind for name, (kind, *others) in kinds.items() if kind and not others}
    surnames = [name.split()[-1] for name, kind in names.items() if kind == "person"]
    return names | {name: "person" for name in surnames if name in kinds}
