"""A short answer, made a statement with the words of its question."""

import re
from itertools import dropwhile

from adventure_allennlp.knowledge import data
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word

_TENSES = {"do": "VB", "does": "VBZ", "did": "VBD"}
_PERSONS, _PREPOSITIONS = data.entry("answers.persons"), data.entry("answers.prepositions")
_QUESTION_WORDS = data.words("answers.words.questions")


def confirmed(question: Sentence, *, yes: bool) -> str | None:
    """ "Do you ship?" and "No" give "We do not ship". None if it is no such question."""
    clause = _put_straight(question, question.words[0], denied=not yes)
    return _sentence(clause) if clause else None


def answered(question: Sentence, answer: str) -> str:
    """ "Where is the depot?" and "Derby" give "The depot is in Derby"."""
    words, answer = question.words, answer.rstrip(".! ")
    asking = next((word for word in words[:3] if word.lower in _QUESTION_WORDS), None)
    verb = next((word for word in words if word.tag in ("MD", "VBZ", "VBP", "VBD")), None)
    if asking is None or verb is None or verb.i < asking.i:
        return f"{question.text} {answer}."
    # "How many rooms" leaves "rooms" to go with the number.
    counted = [
        w.text for w in words[2 : verb.i] if words[1].lower == "many" and w.text not in answer
    ]
    clause = _put_straight(question, verb, denied=False)
    if clause is None:
        return _sentence([answer, *counted, _said(question, words[verb.i :])])
    both = f"{asking.lower} {answer.lower()}"
    links = (link for link, before in _PREPOSITIONS.items() if re.match(before, both))
    return _sentence([*clause, next(links, words[0].lower * bool(asking.i)), answer, *counted])


def _put_straight(question: Sentence, auxiliary: Word, *, denied: bool) -> list[str] | None:
    """The clause with its subject in front again. None if no subject follows `auxiliary`."""
    later = list(dropwhile(lambda word: word.full == "not", question.words[auxiliary.i + 1 :]))
    is_auxiliary = auxiliary.tag == "MD" or auxiliary.lemma in ("be", "do", "have")
    if not is_auxiliary or not later or later[0].tag.startswith("VB"):
        return None
    subject = next((word for word in later if word.dep in (*SUBJECTS, "expl", "attr")), None)
    if later[0].tag in ("PRP", "EX"):
        subject = later[0]
    if subject is None:
        return None
    end = subject.i if subject is later[0] and subject.pos != "n" else subject.subtree()[-1].i
    before, after = [w for w in later if w.i <= end], [w for w in later if w.i > end]
    verb = next((word for word in after if word.tag == "VB"), None)
    if auxiliary.full in _TENSES and verb and not denied:
        inflected = inflect(verb.lower, _TENSES[auxiliary.full])
        return [_said(question, before), _said(question, after, {verb: inflected})]
    helper = _PERSONS.get(auxiliary.full, auxiliary.full)
    return [_said(question, before), helper, "not" * denied, _said(question, after)]


def _said(question: Sentence, words: list[Word], changed: dict[Word, str] | None = None) -> str:
    return "".join(
        (changed or {}).get(word, _PERSONS.get(word.lower, word.text))
        + " " * question.text[word.end : word.end + 1].isspace()
        for word in words
        if word.text != "?"
    ).strip()


def _sentence(parts: list[str]) -> str:
    text = " ".join(filter(None, parts))
    return f"{text[:1].upper()}{text[1:]}."
