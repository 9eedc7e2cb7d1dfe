"""What a word does to a clause that it takes, and what the sentence then says of that clause."""

from functools import cache

from adventure_allennlp.knowledge.operators import (
    ADVERBS,
    DEGREES,
    EMBEDDERS,
    Operator,
    operator,
    operator_named,
)
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word
from adventure_allennlp.logic.derivation import Context, Fact

# By what is implied of the clause when the whole is true and when it is false.
_RELATIONS = {
    "+-": Relation.EQUIVALENT,
    "+o": Relation.ENTAILED,
    "++": Relation.ENTAILED,
    "o-": Relation.ENTAILING,
    "-+": Relation.NEGATED,
    "-o": Relation.EXCLUSIVE,
    "--": Relation.EXCLUSIVE,
    "o+": Relation.COVER,
    "oo": Relation.INDEPENDENT,
}
_IMPLIES: dict[Relation | None, str] = {
    Relation.EQUIVALENT: "says just that the rest is so",
    Relation.ENTAILED: "says that the rest is so, and more",
    Relation.NEGATED: "says that the rest is not so",
    Relation.EXCLUSIVE: "says that the rest is not so",
    Relation.ENTAILING: "holds if the rest is so, and may hold without it",
}


def frame_fact(old: str, new: str, names: str, *, denied: bool = False) -> Fact:
    """For putting a clause under the named operators. With `denied`, "not" comes or goes too."""
    return _under(names, denied)._replace(old=old, new=new)


@cache
def _under(names: str, denied: bool) -> Fact:
    context = tuple(map(operator_named, reversed(names.split())))
    effect = _IMPLIES.get(relation_to_clause(context), "leaves open whether the rest is so")
    reason = f"'{' '.join(each.word for each in reversed(context))}' {effect}"
    relation = relation_to_clause((ADVERBS["not"],) * denied + context) or Relation.INDEPENDENT
    return Fact("", "", relation, reason + "; 'not' turns that round" * denied).reversed()


def closed(word: str) -> Operator:
    return operator(word, "closed")


def embedder(head: Word, clause: Word) -> Operator:
    """The operator that a verb, adjective or noun is for its clause. An unknown one closes it."""
    if head.lemma == "be" and (predicate := head.child("acomp", "attr")):
        head = predicate
    opener = next((c for c in clause.children if c.dep == "mark" or c.tag.startswith("W")), None)
    if opener and opener.lower in ("if", "whether"):
        return operator(opener.lower, "closed o/o")
    if opener and opener.lower == "how" and clause.child("aux") and clause.finite.tag == "TO":
        return operator("how to", "upward o/o")
    if opener and opener.lower not in ("that", "for"):
        return closed(opener.lower)
    if clause.finite.tag in FINITE or (opener and opener.lower == "that"):
        form = "that"
    else:
        form = "gerund" if clause.finite.tag == "VBG" else "infinitive"
    for child in head.children if form == "infinitive" else ():
        if child.lower in DEGREES:
            return DEGREES[child.lower]["infinitive"]
    found = EMBEDDERS.get((head.pos, form), {}).get(head.lemma)
    if found is None and head.tag == "VBN":  # "was surprised that"
        found = EMBEDDERS.get(("a", form), {}).get(head.lower)
    return found or closed(head.lemma)


def is_run_on(sentence: Sentence, clause: Word) -> bool:
    """Whether a clause that was given to a later verb only stands before it: "I came; I ate"."""
    head, words = clause.head, clause.subtree()
    if clause.i > head.i or clause.finite.tag not in FINITE or not clause.child(*SUBJECTS, "expl"):
        return False
    if clause.child("mark") or words[0].tag.startswith("W") or not head.child(*SUBJECTS, "expl"):
        return False
    mark = sentence.after(words[-1])
    # In "It rained, he said" the verb has nothing else to take.
    has_own = (
        head.child("dobj", "attr", "acomp", "xcomp") and head.lemma not in EMBEDDERS["v", "that"]
    )
    return mark == ";" or (mark == "," and bool(has_own))


def is_stated(context: Context) -> bool:
    """Whether the sentence says that a clause in this context is true."""
    return relation_to_clause(context) in (Relation.EQUIVALENT, Relation.ENTAILED)


def relation_to_clause(context: Context) -> Relation | None:
    """What a clause, said by itself, is to the whole that holds it in this context.

    Truth is handed down from the outermost operator, as in Nairn et al. (2006).
    """
    implied = "+-"
    for each in reversed(context):
        if each.implies is None:
            return None
        if each.implies == "++":  # What is taken for granted holds whatever is said round it.
            implied = "++"
        else:
            outcomes = {"+": each.implies[0], "-": each.implies[1], "o": "o"}
            implied = "".join(outcomes[sign] for sign in implied)
    return _RELATIONS[implied]
