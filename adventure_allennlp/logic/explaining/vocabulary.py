"""What one given word is to another.

Generation must guess a word's sense. Here both words are given, and each hints at the other's.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.knowledge.lexicon import RELATIONS, Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, Sense, named, senses_of, uses
from adventure_allennlp.logic.algebra import converse
from adventure_allennlp.logic.constructions.roles import PARTIES

_KEYS = {
    "n": ("noun",),
    "v": ("transitive", "intransitive", "verb"),
    "a": ("adjective", "animate", "inanimate"),
}
_FIRST_SENSES = {"n": 3, "v": 2, "a": 1, "r": 1}
# A later sense counts if it has this share of the first one's uses.
_LIVE_SHARE = 0.1
# To put a thing under a kind, it needs this share, or to be the same thing as food.
_ATTESTED_SHARE = 0.5
_EATEN = ({"noun.food", "noun.plant"}, {"noun.food", "noun.animal"})
_NICKNAMES = ("noun.animal", "noun.food")
_MIN_KINDS = 5
# Nothing is of two kinds of these, unless one kind is under the other.
_NATURAL_KINDS = ("animal.n.01", "musical_instrument.n.01")
_ANYTHING = data.words("operators.noun_classes.anything")
_SORTS = data.words("operators.noun_classes.sorts")
_SORT_SENSES = ("young.n.01",)


class Vocabulary:
    """A user's lexicon, then the everyday tables, then WordNet."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = tuple(entries)
        self._own: dict[tuple[str, str], Relation] = {}
        for entry in self.entries:
            source, target = entry.source.lower(), entry.target.lower()
            self._own[source, target] = entry.relation
            self._own.setdefault((target, source), converse(entry.relation))
        self.phrases = {phrase for phrase, _ in self._own if " " in phrase}

    def relation(self, old: str, new: str, pos: str) -> Relation | None:
        if old == new:
            return Relation.EQUIVALENT
        return self._own.get((old, new)) or _known_relation(old, new, pos)

    def has(self, old: str, new: str) -> bool:
        return (old, new) in self._own


@lru_cache(CACHED_WORDS)
def _known_relation(old: str, new: str, pos: str) -> Relation | None:
    for tables, (name, relation) in product((everyday.TABLES, everyday.PROSE), RELATIONS.items()):
        table = tables.get(name, {})
        if any(new in table.get((key, old), ()) for key in _KEYS.get(pos, ("place",))):
            return relation
    if pos == "n" and (old in _ANYTHING) != (new in _ANYTHING):
        other = new if old in _ANYTHING else old
        if senses.is_animate(other) or not _live_senses(other, "n"):
            return None
        return Relation.ENTAILED if new in _ANYTHING else Relation.ENTAILING
    return _from_wordnet(old, new, pos) if pos in _FIRST_SENSES else None


def _from_wordnet(old: str, new: str, pos: str) -> Relation | None:
    olds, news = _live_senses(old, pos), _live_senses(new, pos)
    if not (olds and news):
        return None
    if olds[0] is news[0]:
        return Relation.EQUIVALENT
    if any(other in news for sense in olds for _, _, other in sense.antonyms()):
        # Whoever deals with the buyer may deal with the seller too.
        return Relation.INDEPENDENT if {old, new} <= PARTIES else Relation.EXCLUSIVE
    up = any(not _above(sense).isdisjoint(news) for sense in _literal_senses(old, pos))
    down = any(not _above(sense).isdisjoint(olds) for sense in _literal_senses(new, pos))
    if up != down:
        narrow, broad = (olds, news) if up else (news, olds)
        # WordNet splits hairs: to scowl is a way to glower, and an impact is a kind of effect.
        parents = [parent for sense in narrow for parent in sense.hypernyms() if parent in broad]
        is_abstract = pos == "n" and named("physical_entity.n.01") not in _above(narrow[0])
        if parents and (is_abstract or len(parents[0].names_under()) < _MIN_KINDS):
            return None
        return Relation.ENTAILED if up else Relation.ENTAILING
    if up or not set(olds).isdisjoint(news) or pos != "n":
        return None
    if senses.linked_share(old, new, "n") is not None:
        return None
    kinds = _above(olds[0]) & _above(news[0])
    is_species = _SORTS.isdisjoint((old, new)) and not any(
        named(sort) in _above(each[0]) for sort in _SORT_SENSES for each in (olds, news)
    )
    return Relation.EXCLUSIVE if is_species and kinds & set(map(named, _NATURAL_KINDS)) else None


@lru_cache(CACHED_WORDS)
def _literal_senses(word: str, pos: str) -> tuple[Sense, ...]:
    """Less a thing's figurative senses: to WordNet, a puppy is also a person and bread is money."""
    first, *later = _live_senses(word, pos)
    if first.lexname not in senses.CONCRETE:
        return first, *later
    eaten = [sense for sense in later if {sense.lexname, first.lexname} in _EATEN]
    if word in everyday.SENSES:
        return first, *eaten
    first_uses = uses(word, pos, first.offset)
    # Senses that were never counted are in no order: an ostrich is first a person.
    is_nickname = first.lexname == "noun.person" and any(s.lexname in _NICKNAMES for s in later)
    if is_nickname and not first_uses:
        return ()
    attested = [
        sense
        for sense in later
        if uses(word, pos, sense.offset) >= _ATTESTED_SHARE * first_uses
        and (sense.lexname == first.lexname or uses(word, pos, sense.offset))
    ]
    return first, *eaten, *attested


@lru_cache(CACHED_WORDS)
def _live_senses(word: str, pos: str) -> tuple[Sense, ...]:
    common = [sense for sense in senses_of(word, pos) if word in sense.words]
    counts = [uses(word, pos, sense.offset) for sense in common[: _FIRST_SENSES[pos]]]
    live = [s for s, n in zip(common, counts, strict=False) if n >= _LIVE_SHARE * counts[0] - 1]
    if pos == "n" and word in everyday.SENSES:
        live.insert(0, named(everyday.SENSES[word]))
    return tuple(live)


def _above(sense: Sense) -> frozenset[Sense]:
    return senses.lineage(sense) - {sense}
