"""An answer as the claims that it makes, each worded to stand alone."""

import re
from typing import NamedTuple

from adventure_allennlp.knowledge.answers import LEANING, pattern
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.passages import Kind, Passage, passages_of
from adventure_allennlp.language.questions import answered, confirmed
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence

_ATTRIBUTION, _OPENER, _NO_CLAIM, _TURN, _YES, _NO, _ECHO, _EMPTY_IT = map(
    pattern, ("attribution", "opener", "no_claim", "turn", "yes", "no", "echo", "empty_it")
)
_PRONOUN = re.compile(r"(it|they|he|she)(?= )|(its|their|his|her)(?= )", re.I)
_SHORT_ANSWER = 8  # Words.


class Claim(NamedTuple):
    start: int
    end: int
    # What is judged. It is empty where the answer claims nothing.
    text: str
    # Words from round it, which help to find its evidence.
    topic: str = ""


def claims_of(answer: str, question: str | None = None) -> list[Claim]:
    passages = passages_of(answer)
    asked = passages_of(question or "")
    question = next(
        (p.text for p in asked[::-1] if p.text.endswith("?")), asked[-1].text if asked else ""
    )
    claims: list[Claim] = []
    previous = ""
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        text = "" if _only_introduces(passage, following) else asserted(passage.text)
        topic = f"{passage.heading} {passage.lead_in}"
        if text and question and not previous:
            text = _as_reply(text, question)
        elif opening := _YES.match(text) or _NO.match(text):
            text = asserted(text[opening.end() :]) or text * (not previous)
        if previous and _ECHO.match(text):
            text = ""
        if text.partition(" ")[0].lower() in LEANING and (context := previous or question):
            text, topic = _resolved(text, context), f"{topic} {context}"
        claims.append(Claim(passage.start, passage.end, text[:1].upper() + text[1:], topic))
        previous = text or previous
    return claims


def asserted(sentence: str) -> str:
    """A sentence without its courtesies, its citations, and what it says of its sources."""
    text = _ATTRIBUTION.sub("", sentence).strip()
    while opener := _OPENER.match(text):
        text = text[opener.end() :].strip()
    if _NO_CLAIM.search(text) or text.endswith("?"):
        clauses = _TURN.split(text)
        kept = [c for c in clauses if not (_NO_CLAIM.search(c) or c.endswith("?")) and " " in c]
        text = ", and ".join(kept) if len(kept) < len(clauses) else ""
    return text if any(map(str.isalnum, text)) else ""


def _only_introduces(passage: Passage, following: Passage | None) -> bool:
    """A heading or a lead-in is judged with what follows, unless it holds a figure of its own."""
    if following is None or passage.kind not in (Kind.HEADING, Kind.LEAD_IN):
        return False
    is_joined = following.kind is Kind.ITEM and not following.lead_in
    return is_joined or not re.search(r"\d\d", asserted(passage.text))


def _as_reply(text: str, question: str) -> str:
    """The first claim, if it is "Yes" or "30 days", has the question's words put round it."""
    if opening := _YES.match(text) or _NO.match(text):
        rest = asserted(text[opening.end() :])
        if rest and not _ECHO.match(rest):
            return rest
        return confirmed(_parsed(question), yes=opening.re is _YES) or f"{question} {text}"
    if len(text.split()) <= _SHORT_ANSWER:
        words = _parsed(text).words
        if words[0].tag != "VB" and not any(
            word.tag in FINITE or word.dep in SUBJECTS for word in words
        ):
            return answered(_parsed(question), text)
    return text


def _resolved(text: str, context: str) -> str:
    """With the subject of `context` for an opening pronoun, if the two agree."""
    if not (pronoun := _PRONOUN.match(text)) or _EMPTY_IT.match(text):
        return text
    sentence = _parsed(context)
    subject = sentence.roots[0].child(*SUBJECTS) if sentence.roots else None
    if subject is None or not subject.tag.startswith("NN") or subject.child("conj"):
        return text
    is_plural, is_personal = pronoun[0].lower().startswith("the"), pronoun[0].lower()[0] in "hs"
    if is_plural != subject.tag.endswith("S") or (is_personal and subject.tag != "NNP"):
        return text
    phrase = sentence.text[subject.subtree()[0].start : subject.end]
    return phrase + ("" if pronoun[1] else "'" if is_plural else "'s") + text[pronoun.end() :]


def _parsed(text: str) -> Sentence:
    return next(parse([text], literally=True))
