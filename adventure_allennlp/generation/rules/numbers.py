"""The sound rule for counts and ordinals."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge.english import word_class, word_map, word_series
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact

_WORDS = word_series("numbers.words")
_DIGITS = [str(number) for number in range(2, 2 + len(_WORDS))]
_ORDINALS = word_series("numbers.ordinals")
_SHORT_ORDINALS = word_series("numbers.short_ordinals")
_NUMBERED = word_class("numbers.numbered")
_PARTS = word_map("numbers.parts")
# Each series, the same one spelled the other way, and how its words attach to a noun.
_SERIES = {
    word: (series, spelled, dep)
    for words, digits, dep in ((_WORDS, _DIGITS, "nummod"), (_ORDINALS, _SHORT_ORDINALS, "amod"))
    for series, spelled in ((words, digits), (digits, words))
    for word in series
}


class Number(Rule):
    """Another number contradicts, as in SNLI. The same one, spelled the other way, does not."""

    name = "number"
    family = "amounts"
    example = "Two dogs are running."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in sentence.words:
            if word.lower not in _SERIES:
                continue
            series, spelled, dep = _SERIES[word.lower]
            # A number with words under it is vague or longer: "about ten", "twenty two".
            if word.dep != dep or word.children or not sentence.stands_alone(word):
                continue
            if sentence.after(word) == "(" or sentence.before(word) == "(":
                continue  # "five (5) days" is one number.
            if word.head.tag != ("NNS" if dep == "nummod" else "NN"):
                continue
            if dep == "amod" and sentence.before(word) in ("a", "an"):
                continue  # "a second man" is just another man.
            if dep == "amod" and not any(word in span for _, span in sentence.shared(quantities)):
                continue  # "third party", "first aid"
            contexts = sentence.shared(Contexts)
            above = contexts.of_quantity([word, word.head] if dep == "amod" else [word])
            same = spelled[series.index(word.lower)]
            fact = Fact(word.lower, same, Relation.EQUIVALENT)
            numbered = dep == "nummod" or word.head.lemma in _NUMBERED
            if numbered or word.lower in _SHORT_ORDINALS:
                yield from derived((word.start, word.end, same), fact, above)
            bounded = any(each.bound and word in span for each, span in sentence.shared(quantities))
            if bounded or word.head.child("appos"):
                continue  # "within two days" is within five, and "a man and a woman" are two.
            if dep == "amod" and word.head.lemma in _PARTS:
                series = series[: int(_PARTS[word.head.lemma])]
            elif not numbered:
                series = series[: max(series.index(word.lower) + 2, 3)]
            others = [other for other in series if other not in sentence.vocabulary]
            for other in some(others, 3, sentence):
                fact = Fact(word.lower, other, Relation.EXCLUSIVE, one_scene=True)
                yield from derived((word.start, word.end, other), fact, above)
