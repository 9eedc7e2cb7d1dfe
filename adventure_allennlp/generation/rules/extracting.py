"""Sound rules that make a sentence of some of the words, which may or may not follow."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    NEGATIVE_POLARITY,
    NEGATORS,
    Statement,
    agreeing,
    forwards,
    is_agent,
    is_asserted,
    is_plural,
    rewritten,
    statement_of,
    statements,
    trimmed,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions, senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import FINITE, Sentence, Word
from adventure_allennlp.logic.clauses import is_past, subordinator_of
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause

_DOUBTFUL, _FACTIVE, _INFINITIVES, _CONCESSIVE, _TEMPORAL, _CONDITIONAL, _LEANING, _APART = (
    constructions.words(f"extracting.{name}")
    for name in (
        *("doubtful", "factive", "infinitives", "concessive"),
        *("temporal", "conditional", "leaning", "apart"),
    )
)
_BACK_REFERENCES = word_class("pronouns.back_references")
_RELATIVES = word_class("parsing.relative_pronouns")
_OPEN_CLAUSES = ("WDT", "WP", "WP$", "WRB")
_UNREAL = constructions.words("extracting.unreal")
_FEWEST_WORDS = 3
# A part never says all that its sentence does.
_OF_A_PART = {
    Relation.EQUIVALENT: (Relation.ENTAILED, "the sentence says that '{}'"),
    Relation.ENTAILED: (Relation.ENTAILED, "the sentence says that '{}'"),
    Relation.NEGATED: (Relation.EXCLUSIVE, "the sentence denies that '{}'"),
    Relation.EXCLUSIVE: (Relation.EXCLUSIVE, "the sentence denies that '{}'"),
    Relation.INDEPENDENT: (Relation.INDEPENDENT, "the sentence leaves open whether '{}'"),
}


def _alone(sentence: Sentence, text: str, above: Context, *, may_be_open: bool) -> Iterator[Edit]:
    """`text` as the whole sentence, where the old one has it under these operators."""
    found = relation_to_clause(above)
    if found not in _OF_A_PART or (found is Relation.INDEPENDENT and not may_be_open):
        return
    relation, reason = _OF_A_PART[found]
    reason = reason.format(text)
    if names := [f"'{each.word}'" for each in above if each.word and not each.is_transparent]:
        reason += f", which stands under {' and '.join(names)}"
    first, last = sentence.words[0], sentence.words[-1]
    old = sentence.text[first.start : last.end]
    stop = "." if last.tag in (".", "''") else ""
    if sentence.text[first.start].isupper() or not first.text.isalpha():
        text = text[0].upper() + text[1:] if text.split()[0].islower() else text
    yield from derived((first.start, last.end, text + stop), Fact(old, text, relation, reason), ())


def _clause_text(sentence: Sentence, verb: Word, *left_out: Word) -> str | None:
    """A clause from its subject on, without some of its parts, if it can stand alone."""
    found = statement_of(verb)
    if found is None or found.subject.tag.startswith("W"):
        return None
    gone = {word for part in left_out for word in part.subtree()}
    gone.update(child for child in verb.children if left_out and child.dep == "cc")
    start = found.subject.subtree()[0]
    opening = [w for w in verb.subtree() if w.i < start.i and w not in gone]
    if any(
        word.dep not in ("mark", "punct", "cc", "intj") and word.tag != "WRB" for word in opening
    ):
        start = next(w for w in opening if w.dep not in ("mark", "punct", "cc", "intj"))
    words = trimmed([word for word in verb.subtree() if word.i >= start.i and word not in gone])
    if len(words) < _FEWEST_WORDS or words[0].lower in _LEANING or words[0].tag.startswith("W"):
        return None
    if words[-1].tag in ("CC", "IN", "TO", "MD", "DT") or words[-1].lemma in ("be", "do", "have"):
        return None
    if words[-1].full == "not" or not sentence.stands_alone(words[0], words[-1]):
        return None
    return sentence.phrase(words[0], words[-1])


class Extract(Rule):
    """Takes a clause out: one under "knows" follows, and one under "if" or "believes" does not."""

    name = "extract"
    family = "embedding"
    example = "The auditor believes that the firm hid the losses."
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            yield from _joined(sentence, found)
            yield from _relative(sentence, found)
            for child in found.verb.children:
                if child.dep == "ccomp":
                    yield from _complement(sentence, found, child)
                elif child.dep == "advcl":
                    yield from _adverbial(sentence, found, child)
                elif child.dep == "xcomp":
                    yield from _infinitive(sentence, found, child)


def _joined(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    verb = found.verb
    others = [c for c in verb.children if c.dep == "conj" and c.child("nsubj", "nsubjpass", "expl")]
    if not (others or verb.dep == "conj") or verb.child("ccomp") or verb.head.child("advcl"):
        return
    first, second = (verb, others[0]) if others else (verb.head, verb)
    opening = second.subtree()[0]
    link = [word.lower for word in sentence.words[max(opening.i - 2, 0) : opening.i]]
    if link[:1] not in ([","], [";"]) or second.child("mark"):
        return
    # The second may belong to a relative clause or a condition, whatever the parse says.
    if any(w.tag in _OPEN_CLAUSES or w.dep == "mark" for w in sentence.words[first.i : second.i]):
        return
    if text := _clause_text(sentence, verb, *others):
        above = sentence.shared(Contexts).in_clause(verb, -1)
        yield from _alone(sentence, text, above, may_be_open=False)


def _complement(sentence: Sentence, found: Statement, clause: Word) -> Iterator[Edit]:
    verb = found.verb
    if clause.i < verb.i or found.finite.tag == "MD" or not is_asserted(sentence, verb):
        return
    if found.is_denied and verb.lemma not in _FACTIVE:
        return
    opening = clause.subtree()[0]
    if opening.tag.startswith("W") or opening.lower in ("if", "whether"):
        return
    if opening.lower != "that" and (found.subject.lower in ("i", "you") or opening.i != verb.i + 1):
        return  # "you know", "I mean"
    doubts = verb.lemma in _DOUBTFUL and found.subject.lower not in ("i", "we")
    if text := _clause_text(sentence, clause):
        above = sentence.shared(Contexts).around(clause)
        edits = _alone(sentence, text, above, may_be_open=doubts)
        # Whoever states a thing may be taken to know it.
        yield from (
            forwards(edits)
            if found.subject.lower in ("i", "we") or not is_agent(found.subject)
            else edits
        )


def _adverbial(sentence: Sentence, found: Statement, clause: Word) -> Iterator[Edit]:
    verb, contexts = found.verb, sentence.shared(Contexts)
    name = subordinator_of(sentence, clause)
    supposed = name in _CONDITIONAL and sentence.before(clause.subtree()[0]) not in ("even", "as")
    told = name in _CONCESSIVE or (name in _TEMPORAL and is_past(verb) and is_past(clause))
    if not (supposed or told) or clause.finite.tag not in FINITE:
        return
    if told and (found.is_denied or found.finite.tag == "MD") and name in (*_TEMPORAL, "because"):
        return
    if supposed and not sentence.vocabulary.isdisjoint(_UNREAL):
        return  # "If it had rained" says that it did not.
    text = _clause_text(sentence, clause)
    stands = not clause.child("conj") and NEGATIVE_POLARITY.isdisjoint(
        word.lower for word in clause.subtree()
    )
    if text and stands and (told or clause.finite.tag != "MD"):
        yield from _alone(sentence, text, contexts.around(clause), may_be_open=supposed)
    if verb.child("conj") or (supposed and found.finite.tag != "MD"):
        return
    if supposed and "such" in sentence.vocabulary:
        return  # It points back to the condition.
    if text := _clause_text(sentence, verb, clause):
        edits = _alone(sentence, text, contexts.in_clause(verb, 0), may_be_open=supposed)
        yield from forwards(edits) if supposed else edits


def _infinitive(sentence: Sentence, found: Statement, clause: Word) -> Iterator[Edit]:
    verb, finite = found.verb, found.finite
    if verb.lemma not in _INFINITIVES or finite.tag != "VBD" or clause.i != verb.i + 2:
        return
    if clause.finite.tag != "TO" or clause.child("conj") or verb.child("conj", "auxpass"):
        return
    if not NEGATIVE_POLARITY.isdisjoint(sentence.vocabulary) or not is_asserted(sentence, verb):
        return
    contexts = sentence.shared(Contexts)
    own = [each.operator for each in contexts.operators(verb) if finite.i <= each.place <= verb.i]
    relation = relation_to_clause((contexts.around(clause)[0], *reversed(own)))
    if relation not in _OF_A_PART or (found.is_denied and relation is Relation.INDEPENDENT):
        return
    if not sentence.stands_alone(finite, clause):
        return
    old, new = sentence.phrase(finite, clause), agreeing(clause.lemma, found.subject, past=True)
    relation, reason = _OF_A_PART[relation]
    fact = Fact(old, new, relation, reason.replace("the sentence", f"'{old}'").format(new))
    above = contexts.in_clause(verb, finite.i)
    edits = derived((finite.start, clause.end, new), fact, above)
    # Whoever left may be said to have managed, wanted or begun to.
    yield from edits if relation is Relation.EXCLUSIVE else forwards(edits)


def _relative(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    noun = found.subject
    clause = noun.child("relcl")
    pronoun = clause and clause.child("nsubj", "nsubjpass")
    if not (clause and pronoun and pronoun.lower in _RELATIVES) or noun.child("conj"):
        return
    words, contexts = trimmed(clause.subtree()), sentence.shared(Contexts)
    if len(words) < _FEWEST_WORDS or words[0] is not pronoun or pronoun.i > noun.i + 2:
        return
    aside = sentence.before(pronoun) == ","
    if not aside and not (contexts.phrase(noun).is_definite and is_past(clause)):
        return
    phrase = whole_phrase(sentence, noun, noun)
    if phrase and noun.tag != "PRP" and is_asserted(sentence, found.verb):
        text = f"{phrase.text} {sentence.phrase(words[1], words[-1])}"
        yield from _alone(sentence, text, contexts.around(clause), may_be_open=False)


class FalseSubject(Rule):
    """Takes a noun inside the subject for the subject: the traps of HANS (McCoy et al. 2019)."""

    name = "false_subject"
    family = "embedding"
    example = "The lawyer near the judge resigned."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            subject = found.subject
            if subject.child("prep", "relcl", "acl") and _is_being(subject):
                for noun in _inner_nouns(subject):
                    yield from _as_subject(sentence, found, noun)


def _is_being(noun: Word) -> bool:
    if noun.tag == "PRP" or senses.is_a(noun.lemma, "group.n.01"):
        return False
    return senses.is_animate(noun.lemma) or is_agent(noun)


def _inner_nouns(subject: Word) -> Iterator[Word]:
    for child in subject.children:
        noun = None
        if child.dep == "prep" and child.lower in _APART:
            noun = child.child("pobj")
            # "A team of doctors" are the doctors, and a name after "from" may be a place.
            if noun and child.lower in ("of", "from") and noun.tag != "NN":
                continue
        elif child.dep in ("relcl", "acl"):
            nouns = (c for c in child.children if c.dep in ("nsubj", "dobj"))
            noun = next((c for c in nouns if c.lower not in _RELATIVES), None)
            if any(word.lower in NEGATORS for word in child.subtree()):
                continue
        if noun and _is_being(noun) and noun.lemma != subject.lemma:
            yield noun


def _as_subject(sentence: Sentence, found: Statement, noun: Word) -> Iterator[Edit]:
    old, new = whole_phrase(sentence, found.subject), whole_phrase(sentence, noun)
    verb, finite, contexts = found.verb, found.finite, sentence.shared(Contexts)
    if old is None or new is None or not sentence.stands_alone(finite) or verb.child("conj"):
        return
    if any(w.lower in _BACK_REFERENCES for w in sentence.words[new.first.i :]):
        return
    if not all(contexts.phrase(n).quantifier.scope.is_transparent for n in (noun, found.subject)):
        return
    end = sentence.words[old.last.i + 1] if sentence.after(old.last) == "," else old.last
    changes = [(old.first.start, end.end, new.text)]
    if is_plural(noun) != old.plural and (finite.tag in ("VBZ", "VBP") or finite.lemma == "be"):
        agreed = agreeing(finite.lemma, noun, past=finite.tag == "VBD")
        changes.append((finite.start, finite.end, agreed))
    reason = f"it is said of '{sentence.phrase(found.subject)}', and not of '{new.text}'"
    fact = Fact(old.text, new.text, Relation.INDEPENDENT, reason)
    yield from rewritten(sentence, fact, contexts.in_clause(verb, found.subject.i), *changes)
