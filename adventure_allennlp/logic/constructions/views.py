"""The statements within a sentence: itself, and each clause as it would stand alone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from more_itertools import split_when, strip

from adventure_allennlp.knowledge.operators import EMBEDDERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.constructions.roles import TAKEN, antecedent, controller, is_passive
from adventure_allennlp.logic.constructions.swaps import Swap, swaps
from adventure_allennlp.logic.contexts import SEALED, Contexts
from adventure_allennlp.logic.derivation import Context, Derivation, Fact, derive
from adventure_allennlp.logic.embedding import is_stated, relation_to_clause

# "He managed to leave yesterday" says more than "he left".
_WITH_MORE_SAID = {
    Relation.EQUIVALENT: Relation.ENTAILED,
    Relation.NEGATED: Relation.EXCLUSIVE,
    Relation.ENTAILING: Relation.INDEPENDENT,
    Relation.COVER: Relation.INDEPENDENT,
}
_REASONS = {
    Relation.EQUIVALENT: "holds just when",
    Relation.ENTAILED: "says",
    Relation.ENTAILING: "does not go so far as to say",
    Relation.NEGATED: "denies",
    Relation.EXCLUSIVE: "denies",
    Relation.COVER: "leaves open whether",
    Relation.INDEPENDENT: "leaves open whether",
}


@dataclass
class View:
    """The clause under `top`, with any noun that it borrows from outside.

    `opening` is what the view is to its sentence, if it is not the whole of that.
    """

    sentence: Sentence
    top: Word
    contexts: Contexts
    opening: Derivation | None = None
    # The role in the clause of the noun that it borrows, and that noun's own words.
    borrowed: tuple[str, Word] | None = None
    borrowed_words: list[Word] = field(default_factory=list)
    left_out: Collection[Word] = ()
    # Two of its phrases, which are to change places; and words to be read as their converses.
    swapped: tuple[Word, Word] | None = None
    renamed: dict[Word, str] = field(default_factory=dict)

    @cached_property
    def words(self) -> list[Word]:
        """In order, less the marks at either end and the word that tied the clause to another."""
        words = [*self.borrowed_words, *(w for w in self.top.subtree() if w not in self.left_out)]
        if self.opening and not self.swapped:
            words = [word for word in words if not (word.head is self.top and is_tie(word))]
        return list(strip(words, lambda word: word.dep == "punct"))

    def text(self, words: list[Word]) -> str:
        return self.sentence.phrase(words[0], words[-1])

    def swaps(self) -> Iterator[Swap]:
        subject, target = (self.argument(self.top, role) for role in ("subject", "object"))
        return swaps(self.sentence, self.top, subject, target) if subject else iter(())

    def argument(self, verb: Word, role: str) -> Word | None:
        """A verb's "subject" or "object", as the active voice has them."""
        if is_passive(verb):
            if role == "subject":
                return (agent := verb.child("agent")) and agent.child("pobj")
            role = "subject"
        if verb is self.top and self.borrowed and self.borrowed[0] == role:
            return self.borrowed[1]
        if found := verb.child("nsubj", "nsubjpass") if role == "subject" else verb.child("dobj"):
            return antecedent(found)
        return verb.head if verb.dep == "acl" and role == "subject" else None


def is_tie(word: Word) -> bool:
    return word.dep == "mark" or word.tag == "WRB"


def whole_views(sentence: Sentence) -> list[View]:
    """One for each sentence of a text."""
    contexts = sentence.shared(Contexts)
    roots = [root for root in sentence.roots if any(map(str.isalnum, root.text))]
    if len(roots) == 1:
        return [View(sentence, roots[0], contexts)] * (SEALED not in contexts.around(roots[0]))
    return [
        View(sentence, root, contexts, opening)
        for root in roots
        if (opening := _opening(sentence, root, root.subtree(), contexts.around(root), ()))
    ]


def clause_view(sentence: Sentence, verb: Word) -> View | None:
    """An embedded clause, if the logic can say what the sentence makes of it."""
    if verb.head is verb or not is_verb(verb):
        return None
    for role in ("subject", "object") if verb.head.lemma not in EMBEDDERS["n", "that"] else ():
        if fits(sentence, verb, f"describes lacks_{role}"):
            return _relative_view(sentence, verb, role)
    if verb.dep not in (*TAKEN, "acl", "relcl"):
        return None
    above = sentence.shared(Contexts).around(verb)
    if not verb.child("nsubj", "nsubjpass", "expl", "csubj"):
        return _controlled_view(sentence, verb, above)
    opening = _opening(sentence, verb, verb.subtree(), above, ())
    return opening and View(sentence, verb, Contexts(sentence, above={verb: ()}), opening)


def _relative_view(sentence: Sentence, verb: Word, role: str) -> View | None:
    contexts, noun = sentence.shared(Contexts), verb.head
    phrase = contexts.phrase(noun)
    own = [word for word in noun.subtree() if word not in set(verb.subtree())]
    is_caption = noun.head is noun and verb.tag == "VBG"
    above = contexts.around(verb)
    if is_caption or (noun.dep == "attr" and noun.head.child("expl")):
        above = contexts.around(noun)  # "There are dogs that bark."
    elif phrase.kind != "definite":
        exists = phrase.quantifier.noun.is_upward and phrase.quantifier.scope.is_upward
        if not (exists or phrase.is_definite) or relation_to_clause(above) is not Relation.ENTAILED:
            return None
    opening = _opening(sentence, verb, [*own, *verb.subtree()], above, ())
    if opening is None:
        return None
    inner = Contexts(sentence, above={noun: (), verb: (phrase.quantifier.scope,)})
    if role == "object":
        inner = Contexts(sentence, above={verb: ()})
        inner = Contexts(sentence, above={verb: (), noun: inner.of_modifiers(verb)})
    return View(sentence, verb, inner, opening, (role, noun), own)


def _controlled_view(sentence: Sentence, verb: Word, above: Context) -> View | None:
    """A clause that takes its subject from a higher one: "He managed to leave"."""
    subject = controller(verb)
    if subject is None:
        return None
    scope = sentence.shared(Contexts).phrase(subject).quantifier.scope
    through: Context = ()
    if scope.strict is not scope.in_one_scene or not scope.is_transparent:
        # "Nobody managed to leave" is "nobody left": the quantifier stays where it is.
        if scope not in above:
            return None
        place = above.index(scope)
        if not is_stated(above[place + 1 :]):
            return None
        above, through = above[:place], above[place:]
    own = subject.subtree()
    opening = _opening(sentence, verb, [*own, *verb.subtree()], above, through)
    inner = Contexts(sentence, above={subject: (), verb: (scope,)})
    return opening and View(sentence, verb, inner, opening, ("subject", subject), own)


def _opening(
    sentence: Sentence, verb: Word, words: list[Word], above: Context, through: Context
) -> Derivation | None:
    relation = relation_to_clause(above)
    if relation is None:
        return None
    inside, named = set(words), {each.word for each in above}
    rest = [word for word in sentence.words if word not in inside and word.lemma not in named]
    if "or" not in named and any(has_content(word) for word in rest):
        relation = _WITH_MORE_SAID.get(relation, relation)
    shown = strip(words, lambda word: word.dep in ("mark", "punct"))
    runs = split_when(shown, lambda word, following: following.i != word.i + 1)
    clause = " ... ".join(sentence.text[run[0].start : run[-1].end] for run in runs)
    names = [f"'{each.word}'" for each in reversed(above) if each.word and not each.is_transparent]
    under = f"with {' and '.join(names)}, " if names else ""
    reason = f"{under}the sentence {_REASONS[relation]} '{clause}'"
    return derive(Fact(sentence.text, clause, relation, reason), through)


def has_content(word: Word) -> bool:
    is_function_word = word.dep in ("aux", "auxpass", "neg") or word.lemma == "be"
    return not is_function_word and (bool(word.pos) or word.tag.startswith(("NN", "CD", "JJ")))
