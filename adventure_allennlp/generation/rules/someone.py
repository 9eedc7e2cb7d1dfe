"""The sound rule that puts "someone", "everyone" or "nobody" for a person."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.negation import affirmation
from adventure_allennlp.generation.rules.phrases import (
    NEGATIVE_POLARITY,
    NEGATORS,
    QUOTING,
    Phrase,
    Statement,
    is_agent,
    is_deed,
    is_provision,
    statements,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions, senses
from adventure_allennlp.knowledge.operators import QUANTIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.clauses import heads_clause, is_depicted, verb_kind
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, chained, derive
from adventure_allennlp.logic.facts import negation_fact
from adventure_allennlp.logic.quantifiers import quantifier_relation

_OPPOSITES = constructions.mapping("someone.opposites")
_BOUND = constructions.words("someone.bound")
_MINDFUL = {f"verb.{kind}" for kind in constructions.words("someone.mindful_kinds")}
_FOCUSING = constructions.words("quantifiers.focusing")
_LONGEST = 30


class Someone(Rule):
    """What one person does, someone does, and perhaps not everyone."""

    name = "someone"
    family = "quantifiers"
    example = "The tenant paid the rent."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if len(sentence.words) > _LONGEST or len(sentence.roots) != 1:
            return
        for found in sentence.shared(statements)[:1]:
            if not (phrase := _person(sentence, found)):
                continue
            yield from _quantified(sentence, found, phrase, "someone", [])
            if _takes_any_subject(sentence, found):
                yield from _for_all_or_none(sentence, found, phrase)


def _person(sentence: Sentence, found: Statement) -> Phrase | None:
    """The subject, if it names particular people, and "someone" would agree with its verb."""
    subject, verb, finite = found.subject, found.verb, found.finite
    phrase = whole_phrase(sentence, subject)
    if phrase is None or not is_agent(subject) or subject.lower == "you":
        return None
    if not sentence.shared(Contexts).phrase(subject).is_definite or subject.child("conj"):
        return None
    if finite.tag == "VBP" or finite.lower == "were" or phrase.last.i + 1 != finite.i:
        return None
    if subject.text.isupper() and subject.lower != "i":
        return None  # "NASA" is not someone.
    if verb.lemma in QUOTING and not verb.child("ccomp", "dobj"):
        return None
    if verb.child("attr") or is_provision(sentence, found) or is_depicted(verb):
        return None
    if subject.lower in ("i", "we") and (verb.child("ccomp") or not sentence.text[0].isupper()):
        return None  # "I thought so", and the fillers of speech.
    return phrase if _is_human(found) else None


def _is_human(found: Statement) -> bool:
    subject = found.subject
    if subject.tag == "PRP":
        return subject.lower != "they" or is_deed(found)
    if subject.pos == "n":
        return senses.is_a(subject.lemma, "person.n.01")
    # A name may be a place's or a book's.
    acts = is_deed(found) or verb_kind(found.verb.lemma) in _MINDFUL
    return acts and found.finite.tag == "VBD" and not found.verb.child("auxpass")


def _takes_any_subject(sentence: Sentence, found: Statement) -> bool:
    """Whether the predicate is one plain clause, with nothing in it that needs this subject."""
    if found.verb.lemma in QUOTING or found.finite.tag == "MD" or found.subject.subtree()[0].i > 2:
        return False
    others = [word for word in sentence.words if word not in (found.subject, found.verb)]
    if any(heads_clause(word) and word.dep != "xcomp" for word in others):
        return False
    unfit = _BOUND | _FOCUSING | NEGATIVE_POLARITY | NEGATORS
    return not any(
        word.lower in unfit and word.head is not found.subject and word.dep != "neg"
        for word in others
    )


def _for_all_or_none(sentence: Sentence, found: Statement, phrase: Phrase) -> Iterator[Edit]:
    undenied = []
    if found.is_denied:
        undenied = [edit[:3] for edit in affirmation(sentence)]
        if not undenied:
            return
    for new in ("everyone", *_OPPOSITES):
        yield from _quantified(sentence, found, phrase, new, undenied)


def _quantified(
    sentence: Sentence, found: Statement, phrase: Phrase, new: str, undenied: list[Change]
) -> Iterator[Edit]:
    """Takes "not" away, if asked; puts "someone" or "everyone"; and then its opposite, if asked."""
    plain = _OPPOSITES.get(new, new)
    relation = Relation.ENTAILED if plain == "someone" else Relation.ENTAILING
    facts = [negation_fact(sentence.text[start:end], text) for start, end, text in undenied]
    facts.append(Fact(phrase.text, plain, relation, f"'{phrase.text}' is one among all people"))
    if new != plain and (opposed := quantifier_relation(QUANTIFIERS[plain], QUANTIFIERS[new])):
        facts.append(Fact(plain, new, opposed))
    above = sentence.shared(Contexts).in_clause(found.verb, phrase.first.i)
    if not all(each.is_transparent for each in above):
        return
    steps = [step for fact in facts if (step := derive(fact, above))]
    whole = chained(steps) if len(steps) == len(facts) else None
    if whole is None:
        return
    # That Jo paid leaves open whether everyone did, and so whether not everyone did.
    relation = Relation.INDEPENDENT if whole.relation is Relation.COVER else whole.relation
    change = merged(sentence.text, phrase.becomes(new), *undenied)
    # A reader may take "he" or "the man" for that someone, or leave a name out of "everyone".
    named = new == "someone" and found.subject.tag == "NNP"
    yield Edit(
        *change, relation, steps=whole.steps, reversible=named or relation is Relation.EXCLUSIVE
    )
