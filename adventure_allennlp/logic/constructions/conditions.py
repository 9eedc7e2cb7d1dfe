"""Whether a word in its parse meets a condition. `constructions.toml` says how one is written."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import repeat

from more_itertools import always_iterable

from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.operators import ADVERBS
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.grammar import lemma_of
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Kind
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic import clauses
from adventure_allennlp.logic.constructions import roles
from adventure_allennlp.logic.contexts import Contexts, is_upward
from adventure_allennlp.logic.embedding import is_stated
from adventure_allennlp.logic.noun_phrases import is_nominal, is_privative

_Test = Callable[[Sentence, Word], object]

_LONGEST = 30
_KEPT = 8
_CONTRACTIONS = data.mapping("english.spelling.contractions")
_TIMES = (Kind.DATE, Kind.TIME)
_CLASSES = data.table("constructions.classes") | data.table("constructions.verbs")


def unpunctuated(words: list[Word]) -> list[Word]:
    places = [i for i, word in enumerate(words) if word.text.strip(".,;:!-— \n")]
    return words[places[0] : places[-1] + 1] if places else []


def _finite(verb: Word) -> Word:
    return (verb.head if verb.dep == "xcomp" else verb).finite


def form_of(sentence: Sentence, verb: Word) -> str:
    helpers = sentence.words[_finite(verb).i : verb.i]
    return " ".join(["MD" if word.tag == "MD" else word.full for word in helpers] + [verb.tag])


def _quantifier(sentence: Sentence, noun: Word) -> str:
    phrase = sentence.shared(Contexts).phrase(noun)
    return "existential" if phrase.quantifier.name in ("a", "an") else phrase.kind.replace("_", " ")


def _is_asserted(sentence: Sentence, verb: Word) -> bool:
    above = sentence.shared(Contexts).in_clause(verb, 0)
    return is_stated(above) and is_upward(above)


_STEPS: dict[str, Callable[[Sentence, Word], Iterable[Word]]] = {
    "head": lambda s, w: [w.head],
    "child": lambda s, w: w.children,
    "clause": lambda s, w: [clauses.clause_of(w)],
    "finite": lambda s, w: [_finite(w)],
    "subject": lambda s, w: [*filter(None, [w.child("expl") or roles.subject_of(w)])],
    "before": lambda s, w: s.words[: w.i][-1:],
    "after": lambda s, w: s.words[w.i + 1 : w.i + 2],
    "near": lambda s, w: s.words[w.i + 1 : w.i + 5],
    "all": lambda s, w: w.subtree(),
    "first": lambda s, w: unpunctuated(w.subtree())[:1],
    "last": lambda s, w: unpunctuated(w.subtree())[-1:],
    "rest": lambda s, w: [each for each in w.subtree() if each.i > _finite(w).i],
    "later": lambda s, w: [each for each in s.words[w.i + 1 :] if clauses.clause_of(each) is w],
    "between": lambda s, w: [each for each in w.head.children if w.head.i < each.i < w.i],
}
_VALUES: dict[str, Callable[[Sentence, Word], Iterable[str | None]]] = {
    "dep": lambda s, w: [child.dep for child in w.children],
    "form": lambda s, w: (form_of(s, w),),
    "file": lambda s, w: (clauses.verb_kind(w.lemma),),
    "with_head": lambda s, w: (f"{w.head.lemma} {w.lemma}",),
    "quantifier": lambda s, w: (_quantifier(s, w),),
    "text": lambda s, w: s.vocabulary,
}
_TRAITS: dict[str, _Test] = {
    "actor": lambda s, w: roles.is_agent(w),
    "party": lambda s, w: roles.is_party(w),
    "animate": lambda s, w: senses.is_animate(w.lemma),
    "physical": lambda s, w: senses.is_physical(w.lemma),
    "nominal": lambda s, w: is_nominal(w),
    "privative": lambda s, w: is_privative(w, w.head),
    "operator": lambda s, w: w.lower in ADVERBS,
    "counted": lambda s, w: any(w in words for _, words in s.shared(quantities)),
    "summed": lambda s, w: any(
        w is ws[-1] and q.kind not in _TIMES for q, ws in s.shared(quantities)
    ),
    "in_ly": lambda s, w: w.lower.endswith("ly"),
    "capitals": lambda s, w: len(w.text) > 1 and w.text.isupper(),
    "alone": lambda s, w: s.stands_alone(w),
    "follows": lambda s, w: w.i > w.head.i,
    "beside": lambda s, w: abs(w.i - w.head.i) == 1,
    "ends": lambda s, w: not s.text[w.end :].strip(".! \n"),
    "past": lambda s, w: clauses.is_past(w),
    "lawlike": lambda s, w: clauses.is_lawlike(w),
    "rule": clauses.is_rule,
    "general": clauses.is_general,
    "depicted": lambda s, w: clauses.is_depicted(w),
    "asserted": _is_asserted,
    "plain": lambda s, w: s.shared(Contexts).is_plain(w),
    "short": lambda s, w: len(s.words) <= _LONGEST and len(s.roots) == 1,
    "written": lambda s, w: s.text[0].isupper(),
}


def fits(sentence: Sentence, word: Word, condition: str) -> bool:
    for wanted, test in _terms(condition):  # noqa: SIM110  (In this hot loop, `all` is too slow.)
        if bool(test(sentence, word)) is not wanted:
            return False
    return True


def words_that(sentence: Sentence, condition: str) -> list[Word]:
    wanted, first = _terms(condition)[0]  # It rules most words out.
    likely = [word for word in sentence.words if bool(first(sentence, word)) is wanted]
    return [word for word in likely if fits(sentence, word, condition)]


@cache
def _terms(condition: str) -> list[tuple[bool, _Test]]:
    return [(term[0] != "-", _test(term.removeprefix("-"))) for term in condition.split()]


@cache
def _test(term: str) -> _Test:
    path, _, listed = term.partition(":")
    name, dot, _ = path.partition(".")
    names = frozenset().union(*map(_members, listed.split("|")))
    if name == "is":
        return lambda s, w: not names.isdisjoint(_names(w.lower, w.tag))
    if name == "label":
        return lambda s, w: w.dep in names
    if name == "kind":
        return lambda s, w: any(senses.is_a(w.lemma, kind) for kind in listed.split("|"))
    if name in _VALUES:
        return lambda s, w: not names.isdisjoint(_VALUES[name](s, w))
    if name in _TRAITS:
        return _TRAITS[name]
    if options := [*always_iterable(data.entry("constructions.conditions").get(name))]:
        return _any_of(options)
    if name not in _STEPS and name not in data.words("constructions.classes.labels"):
        raise KeyError(f"{name!r} is no step, trait or condition of constructions.toml")
    step = _STEPS.get(name) or (lambda s, w: [child for child in w.children if child.dep == name])
    if not (dot or listed):
        return step
    then = _test(term.partition(".")[2] if dot else f"is:{listed}")
    return lambda s, w: any(map(then, repeat(s), step(s, w)))


def _any_of(options: list[str]) -> _Test:
    """Many rules ask the same of a word, so the last answers are kept."""
    for option in options:
        _terms(option)  # A mistake in it shows at once.
    if len(options) == 1:
        return lru_cache(_KEPT)(partial(fits, condition=options[0]))
    return lru_cache(_KEPT)(lambda s, w: any(map(fits, repeat(s), repeat(w), options)))


@lru_cache(CACHED_WORDS)
def _names(lower: str, tag: str) -> tuple[str, ...]:
    return tag, f"{tag[:2]}*", lemma_of(lower, tag), _CONTRACTIONS.get(lower, lower)


def _members(name: str) -> Iterable[str]:
    if not name.startswith("@"):
        return data.split(name)
    return _CLASSES.get(name[1:]) or data.words(name[1:])
