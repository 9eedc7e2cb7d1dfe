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
_STANDS_FOR = _FREQUENCIES | {"none": "no"}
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
                        yield from _changed(found, [word], word.lower, new, found.above(word))


def _changed(
    found: Statement, own: list[Word], old: str, text: str, above: Context
) -> Iterator[Edit]:
    names = (_STANDS_FOR.get(name, name) for name in (old, text.removesuffix(" of")))
    relation = quantifier_relation(*(QUANTIFIERS[name] for name in names))
    # "Some drivers need a licence" is true, and misleads.
    weakens_rule = relation in (Relation.ENTAILED, Relation.ENTAILING) and found.fits("rule")
    if relation and relation is not Relation.INDEPENDENT and not weakens_rule:
        fact = Fact(" ".join(word.lower for word in own), text, relation)
        yield from found.edit(fact, without_rivals(above), (own[0].start, own[-1].end, text))


def _determiners(found: Statement, noun: Word) -> Iterator[Edit]:
    sentence, phrase = found.sentence, found.contexts.phrase(noun)
    name = phrase.quantifier.name
    old = name.removesuffix(" of").replace("none", "no")
    own = sorted(phrase.words, key=lambda word: word.i)[: len(name.split())]
    opens = own[:1] == noun.subtree()[:1] and not phrase.count
    if not (old in _MOVES and opens and fits(sentence, noun, "is_quantified no_other_denial")):
        return
    partitive = name != old or fits(sentence, own[-1], "after:DT|PRP$")
    unfit = [words for when, words in _UNFIT.items() if fits(sentence, noun, when)]
    for new in _MOVES[old] if partitive or old != "both" else ():
        if not (any(new in words for words in unfit) or (partitive and "every" in new)):
            text = f"{'none' if new == 'no' else new} of" if partitive else new
            edits = _changed(found, own, old, text, found.contexts.around(noun))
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
            fact, above = frame_fact("", word.lower, "only"), sentence.shared(Contexts).around(verb)
            edits = derived((word.start, following.end, following.text), fact.reversed(), above)
            yield from forwards(edits, fits(sentence, word, "is_said_again"))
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
        is_named = new == "someone" and found.subject.tag == "NNP"
        reversible = is_named or relation is Relation.EXCLUSIVE
        change = merged(sentence.text, phrase.becomes(new), *undenied)
        yield Edit(*change, relation, steps=whole.steps, reversible=reversible)
