"""A hypothesis that has only the premise's words, but in other roles."""

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.repair import is_well_formed
from adventure_allennlp.language.sentence import FINITE, Sentence
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.conditions import words_that
from adventure_allennlp.logic.constructions.roles import members
from adventure_allennlp.logic.constructions.views import View, has_content
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Derivation, Fact, derive

_MUTUAL = data.words("constructions.swaps.mutual")
# The parse of a longer sentence cannot be trusted on who does what.
_MAX_WORDS = 20


def wrong_role(premise: Sentence, hypothesis: View) -> Derivation | None:
    """Why the hypothesis does not follow, if it gives a verb the wrong subject or object."""
    verb, lemmas = hypothesis.top, [word.lemma for word in premise.words]
    if lemmas.count(verb.lemma) != 1 or verb.lemma in (*_MUTUAL, "be") or may_omit_verb(premise):
        return None
    if any(has_content(word) and word.lemma not in lemmas for word in hypothesis.words):
        return None
    source = premise.words[lemmas.index(verb.lemma)]
    is_sure = (
        len(premise.words) <= _MAX_WORDS
        and is_well_formed(premise)
        and not words_that(premise, "blurs_roles")
    )
    if not (
        is_sure
        and source.finite.tag in FINITE
        and is_verb(verb)
        and hypothesis.contexts.is_plain(verb)
    ):
        return None
    whole = View(premise, source, premise.shared(Contexts))
    # What was broken broke, and whoever eats pizza with olives eats olives.
    within = (target := whole.argument(source, "object")) and target.subtree()
    is_transitive = hypothesis.argument(verb, "object") is not None
    for role in ("subject", "object"):
        claimed, actual = hypothesis.argument(verb, role), whole.argument(source, role)
        actual = actual or (source.child("ccomp") if role == "object" else None)
        if not (claimed and actual and claimed.tag[:2] == "NN" and actual.tag[:2] in ("NN", "VB")):
            continue
        named = [
            w for m in members(actual) for w in (m, *m.children) if w is m or w.dep == "compound"
        ]
        named += within if within and (role == "object" or not is_transitive) else []
        if all(word.lemma != claimed.lemma for word in named):
            reason = f"in the premise, '{claimed.text}' is not the {role} of '{verb.lemma}'"
            texts = premise.text, hypothesis.sentence.text
            return derive(Fact(*texts, Relation.INDEPENDENT, reason), ())
    return None


def may_omit_verb(sentence: Sentence) -> bool:
    """As in "so did Jo", "and Jo by train" and "more than Jo"."""
    last_verb = max((word.i for word in sentence.words if is_verb(word)), default=0)
    gapped = any(word.i > last_verb for word in words_that(sentence, "label:cc before:,"))
    return gapped or bool(words_that(sentence, "stands_for_verb"))
