"""The sound rule that drops an adjective, an adjunct or an aside."""

import re
from collections.abc import Iterator

from adventure_allennlp.generation.context import free_words, is_scene
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import forwards, trimmed
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.clauses import clause_of
from adventure_allennlp.logic.constructions.conditions import fits, words_that
from adventure_allennlp.logic.constructions.modifiers import ILLUSTRATING, dropping
from adventure_allennlp.logic.contexts import Contexts, is_upward
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.facts import aside_fact, modifier_fact

_DROPPINGS = data.entry("constructions.droppings")
_RESTRICTING = data.words("prose.words.restricting")
_LINK = re.compile(rf"(But|And),? +|({data.any_of(data.words('prose.words.links'))}), +")
_BRACKETS = re.compile(r"(?<=\S) +(\([^()]{3,}\))(?=[\s.,;:]|$)")
# Deep in a long sentence, a reader cannot tell that a small change turns the label round.
_SHORT = 20


class DropModifier(Rule):
    """Drops an adjective, an adverb of manner, an adjunct, a relative clause or an aside."""

    name = "drop_modifier"
    family = "modifiers"
    example = "A man in a hat is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        for word, change in sentence.shared(dropped_adjectives).items():
            if is_clear(sentence, word.head, above := contexts.of_modifiers(word.head)):
                yield from derived(change, adjective_fact(word), above)
        yield from _phrases(sentence, contexts)
        yield from _remarks(sentence)


def is_expected(adjective: str, noun: Word) -> bool:
    return noun.lemma in everyday.EXPECTED.get(adjective, ())


def is_clear(sentence: Sentence, word: Word, above: Context) -> bool:
    """Whether a reader would see what a modifier of this word does to the sentence."""
    if len(sentence.words) <= _SHORT or is_upward(above):
        return True
    is_near = clause_of(word).dep == "ROOT" and len([*word.ancestors()]) <= 2
    return is_near and not fits(sentence, word, "is:NN|NNS listed")


def dropped_adjectives(sentence: Sentence) -> dict[Word, Change]:
    """The adjectives that can go, each with the change that takes it out."""
    return {
        word: _cut(sentence, word, word, "after")
        for word in words_that(sentence, "label:amod adjective_can_go")
        if word in sentence.shared(free_words) and not is_expected(word.lower, word.head)
        if sentence.shared(is_scene) or _only_describes(sentence, word)
    }


def _only_describes(sentence: Sentence, adjective: Word) -> bool:
    """In prose it may be said again, or make a term, as in "the nervous system"."""
    noun = adjective.head
    repeats = sum(w.lemma == noun.lemma or w.lower == adjective.lower for w in sentence.words) > 2
    if repeats or not fits(sentence, adjective, "describes_in_prose"):
        return False
    is_quality = senses.is_quality(adjective.lower) or (noun.tag, noun.dep) == ("NNS", "dobj")
    return is_quality and not usage_of(sentence).is_term(adjective.lower, noun.lower)


def adjective_fact(adjective: Word) -> Fact:
    return modifier_fact(adjective.lower, adjective.head.lower, added=False)


def _phrases(sentence: Sentence, contexts: Contexts) -> Iterator[Edit]:
    genre = "scene" if sentence.shared(is_scene) else "prose"
    for word in words_that(sentence, "label:advmod|prep|relcl|acl|advcl|appos|agent"):
        entries = (
            e
            for e in _DROPPINGS
            if e.get("genre", genre) == genre and fits(sentence, word, e["when"])
        )
        if not ((entry := next(entries, None)) and (words := trimmed(word.subtree()))):
            continue
        known = dropping(contexts, word, sentence.phrase(words[0], words[-1]))
        if known and (
            is_upward(known.above)
            or (entry.get("downward") and is_clear(sentence, word.head, known.above))
        ):
            change = _cut(sentence, words[0], words[-1], entry.get("joins", "before"))
            yield from forwards(
                derived(change, known.fact, known.above), entry.get("forwards", False)
            )


def _cut(sentence: Sentence, first: Word, last: Word, joins: str) -> Change:
    """Takes the words out, with their commas, and with the space "before" or "after" them."""
    has_comma = sentence.before(first) == ","
    end = last.i + (sentence.after(last) == "," and (has_comma or joins == "after"))
    if joins == "after":
        return first.start, sentence.words[end + 1].end, sentence.words[end + 1].text
    return sentence.words[first.i - 1 - has_comma].end, sentence.words[end].end, ""


def _remarks(sentence: Sentence) -> Iterator[Edit]:
    """Those in brackets, and an opening "However," that ties it to a sentence that is not there."""
    contexts, root = sentence.shared(Contexts), sentence.roots[0]
    changes = []
    for match in _BRACKETS.finditer(sentence.text):
        host = next((word for word in sentence.words if word.end == match.start()), root)
        remark = match[1][1:].lower()
        adds = remark.startswith(ILLUSTRATING) or is_upward(contexts.around(host))
        if adds and host.tag[:2] == "NN" and remark.partition(" ")[0] not in _RESTRICTING:
            changes.append(((*match.span(), ""), match[1]))
    if (link := _LINK.match(sentence.text)) and root.pos == "v" and root.child(*SUBJECTS, "expl"):
        opening = [w for w in sentence.words if w.start == link.end() and w.text.isalpha()]
        changes += [((0, word.end, word.text), link[1] or link[2]) for word in opening]
    for change, remark in changes if len(sentence.roots) == 1 else ():
        yield from forwards(derived(change, aside_fact(remark), contexts.around(root)))
