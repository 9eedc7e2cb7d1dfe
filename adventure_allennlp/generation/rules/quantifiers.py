"""Sound rules for quantifiers over things, people and times, and for "only"."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.frames import FrameRule, framed
from adventure_allennlp.generation.rules.negation import affirmation
from adventure_allennlp.generation.rules.phrases import Statement, fitting, forwards, whole_phrase
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.operators import QUANTIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.clauses import clause_of
from adventure_allennlp.logic.constructions.conditions import fits, words_that
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact, chained, derive, without_rivals
from adventure_allennlp.logic.embedding import frame_fact
from adventure_allennlp.logic.facts import negation_fact
from adventure_allennlp.logic.quantifiers import quantifier_relation

_MOVES = data.table("constructions.quantifier_moves")
_FREQUENCIES = data.mapping("constructions.quantifiers.frequencies")
_UNFIT = data.table("constructions.unfit")


class Quantifier(Rule):
    """Puts another quantifier: all, most, some, few or no; always, often or never."""

    name = "quantifier"
    family = "quantifiers"
    example = "Most tenants paid the fee."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in fitting(sentence, "-child:not"):
            yield from _determiners(found, found.subject)
            if (target := found.verb.child("dobj")) and found.fits("takes_counted_object"):
                yield from _determiners(found, target)
            yield from framed(found, self.name)
            for word in found.verb.children:
                if word.lower in _FREQUENCIES and fits(sentence, word, "says_how_often"):
                    for new in _MOVES[word.lower]:
                        names = _FREQUENCIES[word.lower], _FREQUENCIES[new]
                        yield from _changed(
                            found, (word.start, word.end, new), *names, found.above(word)
                        )


def _changed(
    found: Statement, change: Change, old: str, new: str, above: Context
) -> Iterator[Edit]:
    """`old` and `new` are the quantifiers that the words stand for."""
    relation = quantifier_relation(QUANTIFIERS[old], QUANTIFIERS[new])
    if relation and relation is not Relation.INDEPENDENT:
        fact = Fact(found.sentence.text[change[0] : change[1]].lower(), change[2], relation)
        yield from found.edit(fact, without_rivals(above), change)


def _determiners(found: Statement, noun: Word) -> Iterator[Edit]:
    sentence, phrase = found.sentence, found.contexts.phrase(noun)
    name = phrase.quantifier.name
    old = name.removesuffix(" of").replace("none", "no")
    own = sorted(phrase.words, key=lambda word: word.i)[: len(name.split())]
    if (
        old not in _MOVES
        or phrase.count
        or own[:1] != noun.subtree()[:1]
        or not fits(sentence, noun, "is_quantified no_other_denial")
    ):
        return
    partitive = name != old or fits(sentence, own[-1], "after:DT|PRP$")
    unfit = [words for when, words in _UNFIT.items() if fits(sentence, noun, when)]
    for new in _MOVES[old] if partitive or old != "both" else ():
        if not (any(new in words for words in unfit) or (partitive and "every" in new)):
            text = f"{'none' if new == 'no' else new} of" if partitive else new
            change = own[0].start, own[-1].end, text
            edits = _changed(found, change, old, new, found.contexts.around(noun))
            # To a reader, "some" already says "a few" or "several".
            yield from forwards(edits, new == "some" and old in ("a few", "several"))


class Only(FrameRule):
    """Adds "only", which says more, or drops it."""

    name = "only"
    family = "quantifiers"
    example = "The manager signed the contract."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in words_that(sentence, "is:@exclusives only_can_go"):
            following, verb = sentence.words[word.i + 1], clause_of(word)
            fact = frame_fact("", word.lower, "only").reversed()
            edits = derived(
                (word.start, following.end, following.text),
                fact,
                sentence.shared(Contexts).around(verb),
            )
            # "And for no other purpose" says it again, and "rarely" is "only rarely".
            yield from forwards(
                edits, following.pos == "r" or fits(sentence, verb, "all:@negators")
            )
        yield from super().edits(sentence)


class Someone(Rule):
    """What one person does, someone does, and perhaps not everyone."""

    name = "someone"
    family = "quantifiers"
    example = "The tenant paid the rent."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in fitting(sentence, "of_a_person")[:1]:
            yield from _quantified(found, "someone", [])
            undenied = [edit[:3] for edit in affirmation(sentence)]
            if found.fits("takes_any_subject") and bool(undenied) == found.is_denied:
                for new in ("everyone", "nobody", "not everyone"):
                    yield from _quantified(found, new, undenied)


def _quantified(found: Statement, new: str, undenied: list[Change]) -> Iterator[Edit]:
    """Takes "not" away, if asked; puts "someone" or "everyone"; and then its opposite, if asked."""
    sentence, above = found.sentence, found.above(found.subject)
    phrase = whole_phrase(sentence, found.subject)
    if phrase is None or not all(each.is_transparent for each in above):
        return
    plain = "everyone" if new.endswith("everyone") else "someone"
    relation = Relation.ENTAILED if plain == "someone" else Relation.ENTAILING
    facts = [negation_fact(sentence.text[start:end], text) for start, end, text in undenied]
    facts.append(Fact(phrase.text, plain, relation, f"'{phrase.text}' is one among all people"))
    facts += [Fact(plain, new, Relation.NEGATED)] if new != plain else []
    if whole := chained([step for fact in facts if (step := derive(fact, above))]):
        # That Jo paid leaves open whether everyone did, and so whether not everyone did.
        relation = Relation.INDEPENDENT if whole.relation is Relation.COVER else whole.relation
        # A reader may take "he" or "the man" for that someone, or leave a name out of "everyone".
        reversible = relation is Relation.EXCLUSIVE or (new, found.subject.tag) == (
            "someone",
            "NNP",
        )
        change = merged(sentence.text, phrase.becomes(new), *undenied)
        yield Edit(*change, relation, steps=whole.steps, reversible=reversible)
