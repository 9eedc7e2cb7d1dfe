"""NEGATE (Kang et al. 2018, section 3.2)."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word

NEGATORS = data.words("english.negation.negators")
_DO = data.mapping("english.negation.do")


def main_verb(sentence: Sentence) -> Word | None:
    """The verb of a statement, or the participle in a caption such as "A man riding a horse"."""
    if len(sentence.roots) != 1 or "?" in sentence.text:
        return None
    root = sentence.roots[0]
    if root.pos == "v":
        subject = root.child("nsubj", "nsubjpass", "expl")
        return root if subject and subject.i < root.finite.i else None
    participles = [word for word in root.children if word.dep == "acl" and word.tag == "VBG"]
    return participles[-1] if participles and root.pos == "n" else None


def negated(sentence: Sentence, verb: Word) -> Edit | None:
    """The edit that puts "not" on a verb."""
    word = verb.finite
    finite = word.tag in _DO or word.tag == "MD"
    if finite and (word is not verb or word.lemma == "be" or word.lower == "am"):
        text = "cannot" if word.lower == "can" else f"{word.text} not"
    elif not sentence.stands_alone(word):
        return None
    elif finite:
        text = f"{_DO[word.tag]} not {word.lemma}"
    elif word.tag == "VBG":
        text = f"not {word.text}"
    else:
        return None
    return Edit(word.start, word.end, text, Relation.NEGATED)


class Negate(Rule):
    """Adds "not" after the first auxiliary or "be", and otherwise with a form of "do"."""

    name = "negate"
    family = "negation"
    example = "The goat ate hay."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if (verb := sentence.shared(main_verb)) and NEGATORS.isdisjoint(sentence.vocabulary):
            yield from filter(None, [negated(sentence, verb)])
