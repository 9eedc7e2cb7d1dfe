"""The base class of rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.language.sentence import Sentence

# What became of a match of a lexicon's row: FIRED, or why it gave no edit.
Note = tuple[Entry, str]
FIRED = "fired"


class Rule(ABC):
    """Proposes edits to a sentence. A subclass sets `name` and writes `edits`.

    Each of `sentence.words` has `text`, `lower`, `lemma`, `tag`, `dep`, `head`, `children`, `start`
    and `end`. With `composes = False`, a rule gives no second-order pairs and no chains."""

    name: str
    # Whether an edit may be joined with an original pair's label to give second-order pairs.
    composes = True
    # What a model that fails its pairs is weak at, such as "words", "negation" or "amounts".
    family = "other"
    # A sentence that it edits, for `adventure rules`.
    example = ""
    # Whether it only puts words round the whole sentence, and so fits any.
    wraps = False

    @property
    def source(self) -> str:
        """The name under which this rule takes its turn when pairs are drawn."""
        return self.name

    @property
    def swaps_names(self) -> bool:
        """Whether its unrelated sentences differ in who does the deed, as a lexicon's do."""
        return self.family == "names" or self.name == "lexicon"

    @abstractmethod
    def edits(self, sentence: Sentence) -> Iterable[Edit]:
        """Every edit that the rule would make, in a fixed order. None, when unsure."""
