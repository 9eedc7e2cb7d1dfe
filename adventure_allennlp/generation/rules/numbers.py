"""The sound rule for counts and ordinals."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.polarity import is_plain
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge.everyday import split_words
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.edits import Edit
from adventure_allennlp.language.sentence import Sentence

# From two up, so that the noun stays plural.
_WORDS = split_words("two three four five six seven eight nine ten eleven twelve")
_DIGITS = [str(number) for number in range(2, 13)]
_ORDINALS = split_words("first second third fourth fifth sixth seventh eighth ninth tenth")
_SHORT_ORDINALS = split_words("1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th")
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

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in sentence.words:
            if word.lower not in _SERIES or not sentence.shared(is_plain):
                continue
            series, spelled, dep = _SERIES[word.lower]
            # A number with words under it is vague or longer: "about ten", "twenty two".
            if word.dep != dep or word.children or not sentence.stands_alone(word):
                continue
            if word.head.tag != ("NNS" if dep == "nummod" else "NN"):
                continue
            if dep == "amod" and sentence.before(word) in ("a", "an"):
                continue  # "a second man" is just another man.
            span = word.start, word.end
            yield Edit(*span, spelled[series.index(word.lower)], Relation.EQUIVALENT)
            if sentence.before(word) == "within" or word.head.child("appos"):
                continue  # "within two days" is within five, and "a man and a woman" are two.
            others = [other for other in series if other not in sentence.vocabulary]
            for other in some(others, 3, sentence):
                yield Edit(*span, other, Relation.EXCLUSIVE)
