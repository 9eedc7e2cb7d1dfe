"""The parts that a sentence can lose and stay whole: adjectives, adjuncts and asides."""

import re
from collections.abc import Iterator

from adventure_allennlp.generation.context import (
    COMPLETE_VERBS,
    LIGHT_NOUNS,
    PRIVATIVE,
    free_words,
    is_listed,
    is_scene,
)
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import everyday, prose, senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.operators import ADVERBS, MODIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.clauses import clause_of, is_lawlike, is_past
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact, project
from adventure_allennlp.logic.facts import modifier_fact

NEEDED = PRIVATIVE | word_class("adjectives.needed") | word_class("adjectives.idle")
IDLE_IN_PROSE = prose.words("idle")

_SHADES = word_class("adjectives.shades")
_NEEDS_ADJECTIVE = word_class("nouns.need_adjective")
_MANNER = word_class("adverbs.manner") | prose.words("manner")
_PLACES = word_class("prepositions.places")
_NEEDS_PLACE = word_class("verbs.need_place")
_NEEDS_PHRASE = _NEEDS_PLACE | prose.words("need_phrase")
_ADJUNCTS = prose.words("adjuncts")
_NEEDS_MANNER = prose.words("need_manner")
_TIMES = prose.words("times")
_OF_TIME = prose.words("of_time")
_OF_EVENTS = prose.words("of_events")
_STRESSING = prose.words("stressing")
_INTENSIFIERS = MODIFIERS["intensifiers"] - {"so"}
_YEAR = re.compile(r"1\d{3}|20\d\d")
_OPENERS = prose.words("openers")
_LINK = re.compile(
    rf"(?:But|And),? +|(?:{'|'.join(sorted(prose.words('links')))}), +", re.IGNORECASE
)
_ILLUSTRATING = tuple(sorted(prose.words("illustrating")))
_RESTRICTING = prose.words("restricting")
_BRACKETS = re.compile(r"(?<=\S) +\(([^()]{2,})\)(?=[\s.,;:]|$)")
_NAMING = re.compile(r"""(?:the |each,? an? |an? )?["“][^"”]+["”]$|[A-Z]{2,}s?$""")
# Deep in a long sentence, a reader cannot tell that a small change turns the label round.
_SHORT = 20


def is_expected(adjective: str, noun: Word) -> bool:
    return noun.lemma in everyday.EXPECTED.get(adjective, ())


def is_clear(sentence: Sentence, word: Word, above: Context) -> bool:
    """Whether a reader would see what a modifier of this word does to the sentence."""
    if len(sentence.words) <= _SHORT or _is_upward(above):
        return True
    verb = clause_of(word)
    return (
        verb.dep == "ROOT"
        and sum(1 for _ in word.ancestors()) <= 2
        and not (word.pos == "n" and is_listed(word))
    )


def _is_upward(above: Context) -> bool:
    return project(Relation.ENTAILED, above) is Relation.ENTAILED


def dropped_adjectives(sentence: Sentence) -> dict[Word, Change]:
    """The adjectives that can go, each with the change that takes it out."""
    found = {}
    for word in sentence.shared(free_words):
        if word.dep != "amod" or word.pos != "a" or word.children or word.lower in NEEDED:
            continue
        if word.head.pos != "n" or word.head.i < word.i or word.head.lemma in _NEEDS_ADJECTIVE:
            continue
        if is_expected(word.lower, word.head):
            continue
        if not sentence.shared(is_scene) and _is_needed_in_prose(sentence, word):
            continue
        following = sentence.words[word.i + 1]
        # In "dark blue shirt" and "big, red ball" the adjective is tied to what is beside it.
        if following.pos == "n" and sentence.before(word) not in (",", "and", "or", "very"):
            previous = sentence.words[word.i - 1]
            if not (word.i and previous.lower in _SHADES):
                found[word] = (word.start, following.end, following.text)
    return found


def _is_needed_in_prose(sentence: Sentence, adjective: Word) -> bool:
    """Whether it adds nothing, makes a term, or is the very point of its phrase."""
    noun = adjective.head
    if adjective.lower in IDLE_IN_PROSE or noun.lemma in LIGHT_NOUNS or is_listed(noun):
        return True
    if noun.i != adjective.i + 1 or (
        sentence.after(noun) == "of" and sentence.before(adjective) == "the"
    ):
        return True  # "small computer devices", "the central part of"
    if usage_of(sentence).is_term(adjective.lower, noun.lower):
        return True
    if (
        sum(word.lemma == noun.lemma or word.lower == adjective.lower for word in sentence.words)
        > 2
    ):
        return True  # It tells two things apart, or is said again.
    if adjective.i and sentence.words[adjective.i - 1].pos in ("a", "r", "n"):
        return True
    is_point = noun.dep == "attr" or noun.head.lemma == "have"
    if is_point and not noun.child("prep", "relcl", "acl"):
        return True
    # "The nervous system" and "kinetic energy" are names of a kind.
    return not senses.is_quality(adjective.lower) and not (noun.tag == "NNS" and noun.dep == "dobj")


def adjective_fact(adjective: Word) -> Fact:
    return modifier_fact(adjective.lower, adjective.head.lower, added=False)


def dropped_phrases(sentence: Sentence, contexts: Contexts) -> Iterator[Edit]:
    for word in sentence.words:
        if word.dep not in ("advmod", "prep", "relcl", "acl", "advcl", "appos", "agent"):
            continue
        words = [each for each in word.subtree() if each.tag != "SPACE"] or [word]
        while len(words) > 1 and words[-1].text in (",", "."):
            words.pop()
        while len(words) > 1 and words[0].text == ",":
            words.pop(0)
        first, last = words[0], words[-1]
        text = sentence.phrase(first, last)
        if len(words) != last.i - first.i + 1 or not _is_balanced(text):
            continue
        fact = modifier_fact(text, word.head.lower, added=False)
        if change := _aside(sentence, word, first, last):
            if text.lower().startswith(_ILLUSTRATING) or _is_upward(contexts.around(word.head)):
                yield from _without_aside(sentence, change, text)
        elif change := _opener(sentence, word, first, last):
            if _is_upward(above := contexts.of_dropping(word)):
                yield from derived(change, fact, above)
        elif (
            first.i and sentence.before(first)[-1:].isalnum() and _is_optional(sentence, word, last)
        ):
            above = contexts.of_dropping(word)
            if word.lower == "without" and _is_upward(above):
                continue
            if is_clear(sentence, word.head, above):
                change = sentence.words[first.i - 1].end, last.end, ""
                yield from derived(change, fact, above)


def dropped_brackets(sentence: Sentence) -> Iterator[Edit]:
    for match in _BRACKETS.finditer(sentence.text):
        remark = match[1].strip()
        host = next((word for word in sentence.words if word.end == match.start()), None)
        opening = remark.lower().partition(" ")[0]
        if (
            host is None
            or not host.tag.startswith("NN")
            or len(remark) < 3
            or opening in _RESTRICTING
        ):
            continue
        adds_nothing = remark.lower().startswith(_ILLUSTRATING) or _NAMING.match(remark)
        if adds_nothing or _is_upward(sentence.shared(Contexts).around(host)):
            for edit in _without_aside(sentence, (*match.span(), ""), f"({remark})"):
                yield edit._replace(reversible=False)


def _without_aside(sentence: Sentence, change: Change, aside: str) -> Iterator[Edit]:
    """An aside is asserted apart from its sentence, so no operator within that bears on it."""
    if len(sentence.roots) == 1:
        fact = Fact(aside, "", Relation.ENTAILED, f"'{aside}' is a remark apart from the rest")
        for edit in derived(change, fact, sentence.shared(Contexts).around(sentence.roots[0])):
            # A reader may know the examples, and take them to go without saying.
            yield edit._replace(reversible=not aside.lower().startswith(_ILLUSTRATING))


def _is_balanced(text: str) -> bool:
    paired = text.count("(") == text.count(")") and text.count("“") == text.count("”")
    return paired and text.count('"') % 2 == 0 and text[:1] != "("


def _ends_sentence(sentence: Sentence, last: Word) -> bool:
    return not sentence.text[last.end :].strip(".! \n")


def _aside(sentence: Sentence, word: Word, first: Word, last: Word) -> Change | None:
    """The change that drops a remark set off by commas: ", who left,", ", a lawyer,"."""
    if first.i < 2 or sentence.before(first) != "," or word.head.i > word.i:
        return None
    ends = _ends_sentence(sentence, last)
    if word.dep == "relcl":
        is_aside = first.lower in ("which", "who", "whose", "where")
    elif word.dep == "appos":
        is_aside = first.lower in ("a", "an", "the") and not (
            is_listed(word) or is_listed(word.head)
        )
        is_aside = is_aside and word.head.dep not in ("ROOT", "appos")
    elif word.dep in ("advcl", "acl"):
        is_aside = first is word and word.tag == "VBG" and ends and word.head.dep == "ROOT"
        is_aside = is_aside and word.head.pos == "v" and word.lower not in _RESTRICTING
    else:
        is_aside = word.dep == "prep" and sentence.phrase(first, last).startswith(_ILLUSTRATING)
    start = sentence.words[first.i - 2].end
    if is_aside and ends:
        return start, last.end, ""
    # Only after a subject is it sure where the remark ends: the verb comes next.
    if is_aside and word.head.dep in SUBJECTS and sentence.after(last) == ",":
        verb = word.head.head
        if verb.finite.i == last.i + 2 and "," not in sentence.text[word.head.end : start]:
            return start, sentence.words[last.i + 1].end, ""
    return None


def _opener(sentence: Sentence, word: Word, first: Word, last: Word) -> Change | None:
    """The change that drops an opening phrase of time or place, where it sets no condition."""
    verb, noun = word.head, word.child("pobj")
    if first.i or first is not word or word.lower not in _OPENERS or sentence.after(last) != ",":
        return None
    if noun is None or verb.dep != "ROOT" or verb.pos != "v" or is_lawlike(verb):
        return None
    if noun.lemma in LIGHT_NOUNS and not noun.children:
        return None  # "In fact"
    subject = verb.child(*SUBJECTS, "expl")
    if subject is None or subject.subtree()[0].i != last.i + 2:
        return None
    following = sentence.words[last.i + 2]
    return word.start, following.end, following.text


def _is_optional(sentence: Sentence, word: Word, last: Word) -> bool:
    head = word.head
    previous = sentence.words[word.subtree()[0].i - 1]
    if previous.dep == "cc" or (word.dep != "advmod" and previous.tag in ("IN", "TO")):
        return False
    if word.dep == "prep" and previous.lemma in _TIMES:
        return False  # "thirty days after the sale"
    if word.dep == "advmod":
        return _is_of_manner(word)
    if word.dep == "advcl":
        is_purpose = word.finite.tag == "TO" and not word.child(*SUBJECTS) and is_past(head)
        return is_purpose and _is_whole_before(head, word) and _ends_sentence(sentence, last)
    if word.dep in ("relcl", "acl"):
        describes = (
            head.pos == "n" and head.i + 1 == word.subtree()[0].i and word.finite.tag != "TO"
        )
        indefinite = all(
            c.lower in ("a", "an") or c.dep == "amod" for c in head.children if c is not word
        )
        whole = head.dep in ("dobj", "attr", "pobj") and head.lemma not in LIGHT_NOUNS
        bare = head.tag == "NN" and not head.child("det")
        has_gap = not word.child("mark")
        return (
            describes
            and indefinite
            and whole
            and has_gap
            and not bare
            and _ends_sentence(sentence, last)
        )
    noun = word.child("pobj")
    if word.dep not in ("prep", "agent") or noun is None:
        return False
    if sentence.shared(is_scene):
        return last.pos == "n" and _is_optional_in_scene(sentence, word, last)
    if noun.lemma in LIGHT_NOUNS and not noun.child("nummod"):
        return False
    if not _ends_sentence(sentence, last) or "," in sentence.phrase(word, last):
        return False
    if word.lower in _OF_TIME or (word.lower == "in" and _YEAR.fullmatch(noun.text)):
        # The parser may hang it on the last noun, and it can go just the same.
        verb = clause_of(head)
        return verb.lemma not in _NEEDS_PHRASE | {"be", "come"} and sentence.words[
            word.i - 1
        ].tag.startswith(("NN", "VBN"))
    of_event = word.lower in _OF_EVENTS and is_past(head) and head.child("dobj") is not None
    return (of_event or word.lower in (*_ADJUNCTS, "without")) and _is_whole_before(head, word)


def _is_whole_before(verb: Word, adjunct: Word) -> bool:
    """Whether a verb has its object, or a phrase in place of one, before this adjunct."""
    if verb.pos != "v" or verb.lemma in _NEEDS_PHRASE or verb.lemma == "be":
        return False
    before = [child for child in verb.children if verb.i < child.i < adjunct.i]
    return any(
        child.dep in ("prep", "agent") or (child.dep == "dobj" and child.lemma not in LIGHT_NOUNS)
        for child in before
    )


def _is_of_manner(adverb: Word) -> bool:
    """After its verb, an adverb in -ly says how. Before, it may be one such as "allegedly"."""
    verb = adverb.head
    if adverb.children or verb.pos != "v" or verb.dep == "amod" or verb.lemma in _NEEDS_MANNER:
        return False
    if adverb.lower in _MANNER:
        return True
    follows = adverb.i > verb.i and is_past(verb) and verb.tag != "VBN"
    is_operator = (
        adverb.lower in ADVERBS or adverb.lower.removesuffix("ly") in NEEDED | IDLE_IN_PROSE
    )
    return follows and adverb.lower.endswith("ly") and not is_operator


def dropped_stress(sentence: Sentence) -> Iterator[Edit]:
    """Drops "very", "still" or "really". So little goes that the reverse is not surely neutral."""
    contexts = sentence.shared(Contexts)
    for word in sentence.words[1:-1]:
        head, following = word.head, sentence.words[word.i + 1]
        if word.dep != "advmod" or word.children or not sentence.stands_alone(word):
            continue
        grades = word.lower in _INTENSIFIERS and head is following and head.pos in ("a", "r")
        stresses = word.lower in _STRESSING and head.pos == "v" and following.text.isalpha()
        if (grades and head.lower not in NEEDED | IDLE_IN_PROSE) or stresses:
            above = contexts.of_dropping(word)
            fact = modifier_fact(word.lower, head.lower, added=False)
            change = word.start, following.end, following.text
            if _is_upward(above) and sentence.words[word.i - 1].full != "not":
                yield from (e._replace(reversible=False) for e in derived(change, fact, above))


def dropped_link(sentence: Sentence) -> Iterator[Edit]:
    """Drops an opening "However," or "But", which ties the sentence to one that is not there."""
    match = _LINK.match(sentence.text)
    if match is None or len(sentence.roots) != 1:
        return
    root = sentence.roots[0]
    following = next((word for word in sentence.words if word.start == match.end()), None)
    if following and following.text.isalpha() and root.pos == "v" and root.child(*SUBJECTS, "expl"):
        link = match[0].strip(", ")
        fact = Fact(link, "", Relation.ENTAILED, f"'{link}' only ties it to what went before")
        above = sentence.shared(Contexts).around(root)
        for edit in derived((0, following.end, following.text), fact, above):
            yield edit._replace(reversible=False)


def _is_optional_in_scene(sentence: Sentence, preposition: Word, last: Word) -> bool:
    head = preposition.head
    if head.dep == "nsubj" and head.i + 1 == preposition.i and preposition.lower in ("in", "with"):
        return any(word.pos == "v" for word in sentence.words[last.i + 1 : last.i + 2])
    if preposition.lower not in _PLACES or not _ends_sentence(sentence, last):
        return False
    verb = head.head if head.dep == "dobj" else head
    if verb.pos != "v" or verb.lemma in _NEEDS_PLACE:
        return False
    return verb.lemma in COMPLETE_VERBS or verb.child("dobj") is not None
