"""An answer as the claims that it makes, each worded to stand alone."""

import re
from itertools import groupby

from adventure_allennlp.knowledge.answers import DENIALS, LEANING, pattern
from adventure_allennlp.language.evidence import Claim
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.passages import Kind, Passage, is_fragment, passages_of
from adventure_allennlp.language.questions import answered, confirmed
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence
from adventure_allennlp.language.terms import share_found, stems_of

_ATTRIBUTION, _OPENER, _CLOSING = map(pattern, ("attribution", "opener", "closing"))
_NO_CLAIM, _RHETORICAL, _LAYOUT = map(pattern, ("no_claim", "rhetorical", "layout"))
_TURN, _DEPENDENT, _EMPTY_IT = map(pattern, ("turn", "dependent", "empty_it"))
_YES, _NO, _ECHO, _REQUEST = map(pattern, ("yes", "no", "echo", "request"))
_PRONOUN = re.compile(r"(it|they|he|she)(?= )|(its|their|his|her)(?= )", re.I)
_SHORT_ANSWER = 8  # Words.


def claims_of(answer: str, question: str | None = None) -> list[Claim]:
    passages, asking = passages_of(answer), [each.text for each in passages_of(question or "")]
    question = max(asking[::-1], key=lambda text: text.endswith("?"), default="")
    claims: list[Claim] = []
    previous, unanswered, is_closing = "", question, False
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        text = "" if _only_introduces(passage, following) else asserted(passage.text)
        is_closing = is_closing and passage.kind not in (Kind.HEADING, Kind.LEAD_IN)
        if is_closing := (is_closing or bool(_CLOSING.match(passage.text))) and not _states(text):
            text = ""
        elif len(passages) == 1 and _YES.fullmatch(passage.text):  # "Sure!" is then no courtesy.
            text = passage.text
        topic = f"{passage.heading} {passage.lead_in}"
        if passage.kind is Kind.ITEM and is_fragment(text) and not _LAYOUT.search(passage.heading):
            text = f"{passage.heading}: {text}"
        elif text and unanswered:
            text = _as_reply(text, unanswered)
        elif opening := _YES.match(text) or _NO.match(text):
            text = asserted(text[opening.end() :]) or text * (not previous)
        if previous and _ECHO.match(text):
            text = ""
        if text.partition(" ")[0].lower() in LEANING and (context := previous or question):
            text, topic = _resolved(text, context), f"{topic} {context}"
        text = text[:1].upper() + text[1:]
        claims.append(Claim(passage.start, passage.end, text, topic, passage.heading))
        previous = text or previous
        unanswered = passage.text if passage.text.endswith("?") else "" if text else unanswered
    return claims


def asserted(sentence: str) -> str:
    """A sentence without its courtesies, its citations, and what it says of its sources."""
    text = _RHETORICAL.sub(r"\1.", _ATTRIBUTION.sub("", sentence).strip())
    while opener := _OPENER.match(text):
        text = text[opener.end() :].strip()
    if _is_idle(text):
        parts = ["", *_TURN.split(text)]  # Each clause follows the words that join it on.
        runs = groupby(zip(parts[::2], parts[1::2], strict=True), lambda part: _is_idle(part[1]))
        kept = ("".join(sum(run, ())[1:]) for is_idle, run in runs if not is_idle)
        text = ", and ".join(each for each in kept if not _is_idle(each) and _states(each))
    return text if any(map(str.isalnum, text)) else ""


def _is_idle(text: str) -> bool:
    return not text or text.endswith("?") or bool(_NO_CLAIM.search(text))


def _states(text: str) -> bool:
    """Whether it has a subject and its verb, or a price or a number to call."""
    if text.count(" ") < 2 or _DEPENDENT.search(text):
        return False
    return bool(re.search(r"[$£€]\d|\d%|\d{3}[ -]\d{3}", text)) or any(
        word.tag in FINITE and word.dep != "relcl" for word in _parsed(text).words[1:]
    )


def _only_introduces(passage: Passage, following: Passage | None) -> bool:
    """A heading or a lead-in is judged with what follows, unless it states something itself."""
    if following is None or passage.kind not in (Kind.HEADING, Kind.LEAD_IN):
        return False
    is_joined = following.kind in (Kind.ITEM, Kind.SENTENCE) and not following.lead_in
    is_joined = following.kind is Kind.ROW or (is_joined and passage.kind is Kind.LEAD_IN)
    text = asserted(passage.text)
    return is_joined or not (re.search(r"\d\d\b", text) or _YES.match(text) or _states(text))


def _as_reply(text: str, question: str) -> str:
    """ "Yes" or "30 days" has the question's words put round it, unless it goes on to say them."""
    if opening := _YES.match(text) or _NO.match(text) or _ECHO.match(text):
        rest = "" if _ECHO.match(rest := asserted(text[opening.end() :])) else rest
        if _REQUEST.match(question) or (rest and share_found(question, rest) >= 0.5):
            return rest
        is_yes = opening.re is not _NO and DENIALS.isdisjoint(stems_of(opening[0]))
        if not (said := confirmed(_parsed(question), yes=is_yes)):
            return rest or f"{question} {text}"
        return f"{said[:-1]}, {rest}" if rest else said
    if len(text.split()) <= _SHORT_ANSWER:
        words = _parsed(re.sub(r"(?<=\d) ?am\b", " pm", text)).words  # That "am" is no verb.
        if words[0].tag != "VB" and not any(w.tag in FINITE or w.dep in SUBJECTS for w in words):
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
    phrase, after = context[subject.subtree()[0].start : subject.end], context[subject.end :]
    # "It" may as well be a thing that was just brought in: "The hotel has a pool. It is heated."
    if re.match(r"(?i)no\b", phrase) or re.match(r"(?i) (has|includes) an? ", after):
        return text
    return phrase + ("" if pronoun[1] else "'" if is_plural else "'s") + text[pronoun.end() :]


def _parsed(text: str) -> Sentence:
    return next(parse([text], literally=True))
