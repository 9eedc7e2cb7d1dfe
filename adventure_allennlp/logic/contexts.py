"""The operators above each place in a sentence, composed down the parse.

A link of the parse that is not understood here closes all that lies under it.
"""

import math
from collections.abc import Callable, Collection, Mapping

from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.operators import (
    ADVERBS,
    DEGREES,
    DUTIES,
    EMBEDDERS,
    MODIFIERS,
    PREPOSITION_CLASSES,
    PREPOSITIONS,
    QUANTIFIERS,
    SUBORDINATORS,
    VERB_CLASSES,
    VERB_OBJECTS,
    Operator,
    operator,
)
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import QUANTIFIER_PART
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word
from adventure_allennlp.language.statements import is_question, why_unread
from adventure_allennlp.logic.clauses import (
    clause_of,
    is_depicted,
    is_general,
    is_lawlike,
    is_past,
    is_rule,
    is_verb,
    subordinator_of,
    tensed,
    verb_kind,
)
from adventure_allennlp.logic.derivation import Context, project
from adventure_allennlp.logic.embedding import closed, embedder, is_run_on
from adventure_allennlp.logic.noun_phrases import NounPhrase, is_nominal, is_privative, noun_phrase
from adventure_allennlp.logic.scope import (
    CONDITION,
    Scoped,
    clause_operators,
    conjunction,
    conjunction_place,
    first_conjunct,
)

# Deeper than this many links, or in a longer sentence, nothing is derived.
MAX_DEPTH = 40
MAX_WORDS = 250

NOUN_MODIFIERS = ("compound", "nmod")

SEALED = operator("", "sealed")
# Stands where a rival may hold as well: what the stadium does, the factory may do too.
RIVALS_ALLOWED = operator("", "with_rivals +/-")

# Stands where one bound gives no other, though a plain figure gives a bound.
BOUND = operator("", "bound")

_UNKNOWN = closed("")
_MEASURE = operator("", "closed_to_words")
_LIMIT, _TERM = operator("", "limit"), operator("", "term")
_LISTED = operator("and", "upward +/o")
_SAID_ASIDE = operator("", "upward +/+")
# With one of these beside it, an amount is no longer what its own words say.
_BOUNDING = MODIFIERS["ranking"] | {"every", "each", "than"}
_CONCESSIVE = ("although", "though", "even though", "whereas", "because")
_REPORTING = {*EMBEDDERS["v", "that"], *ADVERBS, *VERB_CLASSES["ordering"]}
_SEEN = data.words("everyday.scene_subjects")
_ADJUNCTS = ("prep", "agent", "npadvmod", "advcl")
_COMPARING = ("JJR", "JJS", "RBR", "RBS")


class Contexts:
    """Get one with `sentence.shared(Contexts)`.

    With `denied`, they are those that the sentence would have with "not" on that verb, or with
    "no" on that noun. `above` gives some words other operators than the sentence does, so that a
    clause can be read by itself, and `without` some of its words.
    """

    # Whether a rule is read as a policy means it, and not by logic alone.
    reads_terms = True

    def __init__(
        self,
        sentence: Sentence,
        denied: Word | None = None,
        above: Mapping[Word, Context] | None = None,
        without: Collection[Word] = (),
    ) -> None:
        self.sentence = sentence
        self._denied = denied
        self._without = without
        self._around = dict(above or {})
        self._operators: dict[Word, list[Scoped]] = {}
        self._phrases: dict[Word, NounPhrase] = {}

    def of_word(self, word: Word) -> Context:
        """For putting another word in this one's place."""
        if word.tag in _COMPARING:
            return (closed(word.lower), *self.around(word))
        for child in word.children:
            if child.dep == "amod" and child.lower in MODIFIERS["relative"]:
                return (closed(child.lower), *self.of_modifiers(word))
        return self.of_modifiers(word)

    def of_modifiers(self, word: Word) -> Context:
        """For adding a modifier to this word, or dropping one."""
        if is_verb(word) and word.dep != "amod":
            return self.in_clause(word, math.inf)
        listed = (self._joined(word),) if word.child("conj") else ()
        if is_nominal(word) and word.dep not in (*NOUN_MODIFIERS, "amod"):
            return (*listed, *self.of_noun(word))
        return (*self._degree(word), *listed, *self.around(word))

    def of_dropping(self, modifier: Word) -> Context:
        """For dropping a whole modifier. Its own quantifier goes with it, and so does not count."""
        head = modifier.head
        is_adjunct = modifier.dep in _ADJUNCTS and modifier.lower != "of"
        if is_adjunct and self.sets_terms(head, is_general):
            return (_TERM, *self.around(head))
        taken = VERB_OBJECTS.get(head.lemma) if is_adjunct and head.pos == "v" else None
        if self.scopes_over_head(modifier) or (taken and not taken.is_upward):  # "banned it from"
            return (_UNKNOWN, *self.around(head))
        if not is_verb(head) or head.dep == "amod":
            return self.of_modifiers(head)
        own = set(modifier.subtree())
        kept = [each.operator for each in self.operators(head) if own.isdisjoint(each.words)]
        is_outside = modifier.dep == "advmod" and modifier.i < head.i  # "again barked at no cat"
        if is_outside and not is_upward(
            tuple(e.operator for e in self.operators(head) if e.place > head.i)
        ):
            kept.append(_UNKNOWN)
        return (*reversed(kept), *self.around(head))

    def sets_terms(self, word: Word, kind: Callable[[Sentence, Word], bool] = is_rule) -> bool:
        """Whether a word is in a rule, and upward there: so that less said of it would say more.

        "Shipping is free on Sundays" does not say that it is free.
        """
        verb = clause_of(word)
        if not (self.reads_terms and kind(self.sentence, verb)):
            return False
        above = self.in_clause(verb, word.i if word is not verb else math.inf)
        return all(each.is_upward or each.why for each in above)

    def scopes_over_head(self, modifier: Word) -> bool:
        """ "Barked at no cat" tells of no barking, nor does "barked if he came"."""
        own, head = set(modifier.subtree()), modifier.head
        return is_verb(head) and any(
            not (each.operator.implies or "o").startswith("+") and not own.isdisjoint(each.words)
            for each in self.operators(head)
        )

    def of_quantity(self, words: list[Word]) -> Context:
        """For putting another amount, date or bound in the place of these words."""
        top = min(words, key=_depth)
        if top.dep in ("nummod", QUANTIFIER_PART) and top.head not in words:
            top = top.head
        context = self.around(top)
        if self.reads_terms and top.dep in NOUN_MODIFIERS and is_nominal(top.head):
            context = self.of_modifiers(top.head)  # "a 300 mile course"
        if any(child.lower in _BOUNDING for child in top.children if child not in words):
            context = (_UNKNOWN, *context)
        context = tuple(each for each in context if not each.passes_amounts)
        verb = clause_of(top)
        if not self.reads_terms:
            return context
        if (verb.dep in ("acl", "relcl") or is_past(verb)) and is_rule(self.sentence, verb):
            return (_TERM, *context)  # "Orders placed before 2 pm", however it was parsed.
        return (*self._limit(words, verb, context), *context)

    def _limit(self, words: list[Word], verb: Word, context: Context) -> Context:
        """An amount passes only where it is a fact: not one that is set, promised or reported."""
        own, first = {word.lower for word in words}, min(words, key=lambda word: word.i)
        names = {word.lemma for word in (verb, *verb.children)}
        if own & MODIFIERS["ceilings"] or names & VERB_CLASSES["laying_down"]:
            return (_LIMIT,)
        unsure = {e.word for e in context if e.is_upward and (e.implies or "o")[0] == "o"}
        has_happened = not (unsure or is_lawlike(verb) or names & VERB_CLASSES["ordering"])
        if not unsure.isdisjoint(_REPORTING) or (own & MODIFIERS["limits"] and not has_happened):
            return (_LIMIT,)
        # "The box weighs under five pounds" only measures it.
        subject, before = verb.child("nsubj"), self.sentence.words[max(first.i - 1, 0)]
        measures = verb.lemma in VERB_CLASSES["measuring"] and verb.finite.full not in DUTIES
        is_next = before is verb or first.lower == "top"
        if measures and is_next and subject and self.phrase(subject).kind == "definite":
            return (_LIMIT,) * any(w.lemma in MODIFIERS["ceilings"] for w in subject.subtree())
        if is_rule(self.sentence, verb):
            return (_LIMIT,)
        # "A tax on homes over $2 million" names a kind, in any tense.
        counts = ("det", "poss", "nummod", QUANTIFIER_PART)
        over = [word for word in (before, *first.ancestors()) if word not in words]
        names_kind = any(word.tag == "NNS" and not word.child(*counts) for word in over)
        return (BOUND,) * (names_kind or not has_happened)

    def in_clause(self, verb: Word, place: float) -> Context:
        """For an edit at this place among the operators of a verb's clause."""
        above = [each.operator for each in self.operators(verb) if each.place < place]
        return (*reversed(above), *self.around(verb))

    def around(self, word: Word) -> Context:
        """For an edit of the whole phrase or clause that a word heads."""
        if word not in self._around:
            too_deep = len(self.sentence.words) > MAX_DEPTH and _depth(word) > MAX_DEPTH
            self._around[word] = (SEALED,) if too_deep else self._find_around(word)
        return self._around[word]

    def is_plain(self, verb: Word) -> bool:
        """Whether a clause simply states something of particular things, with nothing above it."""
        return all(each.is_transparent for each in self.of_modifiers(verb))

    def operators(self, verb: Word) -> list[Scoped]:
        if verb not in self._operators:
            found = clause_operators(self.sentence, verb, self.phrase)
            found = [each for each in found if not any(w in self._without for w in each.words)]
            for n, each in enumerate(found if self.reads_terms else ()):
                if each.operator.word in ("can", "could") and is_rule(self.sentence, verb):
                    found[n] = each._replace(
                        operator=operator(each.operator.word, "permission o/o")
                    )
            if verb is self._denied:
                found.append(Scoped(verb.finite.i - 0.1, ADVERBS["not"]))
            self._operators[verb] = sorted(found, key=lambda each: each.place)
        return self._operators[verb]

    def phrase(self, noun: Word) -> NounPhrase:
        if noun not in self._phrases:
            found = noun_phrase(self.sentence, noun)
            if noun is self._denied:
                found = NounPhrase("word", QUANTIFIERS["no"], found.words)
            self._phrases[noun] = found
        return self._phrases[noun]

    def _find_around(self, word: Word) -> Context:
        head, dep = word.head, word.dep
        if head is word:
            return self._at_root(word)
        if dep == "conj":
            return self._as_conjunct(word)
        if dep in ("relcl", "acl", "appos"):
            return self._describing(word)
        if dep in ("ccomp", "parataxis") and is_run_on(self.sentence, word):
            return (_LISTED, *self.around(head))
        if dep in ("xcomp", "ccomp"):
            own, above = embedder(head, word), self._taken_by(head, word)
            if own.implies == "++" and not is_upward(above):  # It stays outside the negation.
                own = operator(own.word, "closed +/+")
            return (own, *above)
        if dep == "advcl":
            return self._adverbial(word)
        if dep in ("pobj", "pcomp"):
            is_term = head.lower != "of" and self.sets_terms(head.head)
            return (_TERM,) * is_term + self._after_preposition(word)
        if is_verb(head) and head.dep != "amod":
            return self._with_verb(word)
        if dep in ("amod", "advmod") or (dep == "compound" and _describes(word)):
            return self.of_modifiers(head)
        if dep == "prep":
            return (*self._gate(word), *self.of_modifiers(head))
        if dep == "npadvmod" and head.tag in ("JJ", "RB", "JJR", "RBR"):  # "six feet tall"
            return (_MEASURE, *self.around(head))
        return (_UNKNOWN, *self.around(head))

    def _at_root(self, root: Word) -> Context:
        sentence = self.sentence
        if len(sentence.words) > MAX_WORDS or sentence.shared(why_unread):
            return (SEALED,)
        if is_question(sentence, root):
            return (SEALED,)
        if is_verb(root):
            # Two subjects, or one that an earlier verb took, show that the parse went wrong.
            subjects = sum(child.dep in SUBJECTS for child in root.children)
            before = any(
                c.dep == "advcl" and c.i < root.i and c.child("dobj") for c in root.children
            )
            lost_subject = before and not subjects and root.finite.tag in ("VBD", "VBZ")
            return (_UNKNOWN,) if subjects > 1 or (lost_subject and not root.child("expl")) else ()
        if any(child.dep in SUBJECTS for child in root.children):
            return (_UNKNOWN,)
        return tuple(each.operator for each in self.operators(root))

    def _with_verb(self, word: Word) -> Context:
        verb, dep = word.head, word.dep
        above = self.in_clause(verb, word.i)
        if dep in ("nsubj", "nsubjpass"):
            if (
                dep == "nsubjpass"
                and (taken := VERB_OBJECTS.get(verb.lemma))
                and not taken.is_upward
            ):
                above = (closed(taken.word), *above)
            return above if is_depicted(verb) else (RIVALS_ALLOWED, *above)
        if dep not in ("dobj", "dative", "attr", "acomp", "prep", "agent", "advmod", "npadvmod"):
            return (_UNKNOWN, *above)
        for each in self.operators(verb):
            # "To Jo, nobody came" and "gave a dog to nobody" are denied before their time.
            if each.place > word.i and not each.operator.is_upward:
                return (closed(each.operator.word), *above)
        if dep in ("attr", "acomp"):
            return above
        if taken := self._object_operator(verb):
            if dep == "dobj":
                return (taken, *above)
            if not taken.is_upward:
                return (closed(taken.word), *above)
        if is_lawlike(verb) and verb.lemma != "be":
            return (RIVALS_ALLOWED, *above)
        return above

    def _object_operator(self, verb: Word) -> Operator | None:
        with_next = f"{verb.lemma} {self.sentence.after(verb)}"
        found = VERB_OBJECTS.get(with_next) or VERB_OBJECTS.get(verb.lemma)
        if verb_kind(verb.lemma) == "verb.emotion" and (found is None or verb.child("dobj")):
            plural = (target := verb.child("dobj")) is None or target.tag == "NNS"
            return closed(verb.lemma) if found is None or plural else found
        return found

    def _taken_by(self, head: Word, clause: Word) -> Context:
        if is_verb(head):
            return self.in_clause(
                head, max(clause.i, head.i + 1) if clause.i > head.i else math.inf
            )
        return self.around(head)

    def _adverbial(self, clause: Word) -> Context:
        head = clause.head
        if clause.finite.tag == "TO" and (head.pos == "a" or head.child("acomp")):
            return (embedder(head, clause), *self._taken_by(head, clause))
        name = subordinator_of(self.sentence, clause)
        if not is_verb(head):
            return (_UNKNOWN, *self.around(head))
        if name and SUBORDINATORS[name].main.implies != "+-":
            return (SUBORDINATORS[name].clause, *self.in_clause(head, CONDITION))
        above = self.in_clause(head, math.inf)
        if self.reads_terms and name not in _CONCESSIVE and is_rule(self.sentence, head):
            return (_TERM, *above)  # "You get a refund after we receive the item."
        if name:
            own = (
                SUBORDINATORS[name].when_first if clause.i < head.i else SUBORDINATORS[name].clause
            )
            # "Did not leave after she came" may deny the leaving or its time.
            if not is_upward(above) and own.implies:
                own = operator(name, "closed " + "/".join(own.implies))
            return (own, *above)
        goes_with_verb = clause.tag == "VBG" and not clause.child("mark", "aux")
        return (_LISTED if goes_with_verb and is_upward(above) else _UNKNOWN, *above)

    def _describing(self, word: Word) -> Context:
        noun = word.head
        if word.dep == "appos" and is_upward(above := self.around(noun)):
            return (_MEASURE, *above)  # "Paris, a journey of two hours"
        if word.dep == "appos" or not is_nominal(noun) or word.finite.tag == "TO":
            return (_UNKNOWN, *self.around(noun))
        if word.dep == "acl" and (word.child("mark") or word.finite.tag in FINITE):
            return (embedder(noun, word), *self.around(noun))
        if word.dep == "relcl" and noun.lemma in EMBEDDERS["n", "that"]:  # "a rumour that"
            return (embedder(noun, word) if word.child("mark") else _UNKNOWN, *self.around(noun))
        first = word.subtree()[0]
        if word.dep == "relcl" and self.sentence.before(first) in (",", "("):
            above = self.around(noun)
            plain = is_upward(above) and self.phrase(noun).quantifier.noun.is_upward
            return (_SAID_ASIDE if plain else _UNKNOWN, *above)
        # Those who passed and those who did not are other people, in any scene.
        return (*(RIVALS_ALLOWED,) * (word.dep == "relcl"), *self.of_modifiers(noun))

    def _after_preposition(self, word: Word) -> Context:
        preposition = word.head
        owner, name = preposition.head, preposition.lower
        if word.dep == "pobj" or not is_verb(word):
            return (PREPOSITIONS.get(name) or closed(name), *self.around(preposition))
        if name == "from" and is_verb(verb := clause_of(owner)):
            return (embedder(verb, word), *self.in_clause(verb, preposition.i))
        known = name in PREPOSITION_CLASSES["take_gerunds"]
        return (PREPOSITIONS[name] if known else closed(name), *self.around(preposition))

    def _as_conjunct(self, word: Word) -> Context:
        first = word.head
        if is_verb(word) and is_verb(first) and first.dep != "amod":
            return (conjunction(word), *self.in_clause(first, conjunction_place(first, word)))
        if is_verb(word) != is_verb(first):
            return (_UNKNOWN, *self.around(first))
        return (self._joined(word), *self.around(first))

    def _joined(self, word: Word) -> Operator:
        """A thing that is red and white is red, but "red" does not exclude "blue" there."""
        found = conjunction(word)
        return _LISTED if found.implies == "+o" else found

    def of_noun(self, noun: Word) -> Context:
        """For an edit of a noun, with any that are joined to it, under its determiner."""
        phrase, above = self.phrase(noun), self.around(noun)
        own = phrase.quantifier.noun
        if phrase.kind == "free_choice" and noun.head.lower == "than":  # "taller than any dog"
            return (operator("than any", "downward"), *self.around(noun.head.head))
        joined = conjunction(noun) if noun.child("conj") else _LISTED
        if phrase.kind == "free_choice":
            polarity = project(Relation.ENTAILED, above)
            under = "upward +/o" if polarity is Relation.ENTAILING else "downward o/o"
            own = operator("any", under if polarity is not Relation.INDEPENDENT else "closed")
        elif not is_upward((joined, *above)) and (
            phrase.is_definite or _resists_negation(phrase, above)
        ):
            # "The dog" names the same dog whatever is denied.
            own = operator(own.word, "closed +/+" if phrase.is_definite else "closed")
        elif is_upward((own, *above)) and noun.pos == "n" and self._names_cases(noun, phrase):
            own = _TERM
        for child in noun.children:
            name = child.lower
            if is_privative(child, noun):
                return (closed(name), own, *above)
            ranks = child.tag in ("JJS", "RBS") or name in MODIFIERS["ranking"]
            ranks = ranks or any(word.tag == "RBS" for word in child.children)
            if ranks and child.dep in ("amod", "advmod") and child not in phrase.words:
                return (closed(name), own, *above)
            compares = name == "than" or (child.tag == "JJR" and "than" in self.sentence.vocabulary)
            if compares and child not in phrase.words:
                return (closed("than"), own, *above)
        if noun.child("conj") and joined.word == "and" and not own.is_upward:
            return (closed("and"), own, *above)  # "every cat and dog"
        return (own, *above)

    def _names_cases(self, noun: Word, phrase: NounPhrase) -> bool:
        """As in "We refund damaged items", and "The customer who cancels gets a refund"."""
        noun = first_conjunct(noun)
        if phrase.kind == "word" and phrase.quantifier.name not in ("a", "an"):
            return False
        if noun.dep == "dobj":
            is_given = phrase.is_definite and tensed(noun.head).finite.tag not in ("MD", "VB")
            names = not is_given and noun.head.lemma not in VERB_CLASSES["holding"]
            is_kind = noun.tag == "NNS" and not (phrase.count or phrase.is_definite)
        else:  # "The old tower is free" points at one thing.
            is_thing = senses.is_physical(noun.lemma) and noun.head.lemma == "be"
            is_one = (is_thing and not noun.child("relcl", "acl")) or noun.head.child("expl")
            names = noun.dep in (*SUBJECTS, "ROOT") and not is_one
            # "The senior pilot lands in fog" may tell of a role.
            is_kind = noun.lower not in _SEEN and not phrase.count
        return names and self.sets_terms(noun, is_general if is_kind else is_rule)

    def _degree(self, word: Word) -> Context:
        for child in word.children:
            if child.lower in DEGREES:
                return (DEGREES[child.lower]["adjective"],)
            if child.tag in _COMPARING or child.lower in ("as", "how", "than"):
                return (closed(child.lower),)
        return (closed(word.lower),) if word.tag in _COMPARING else ()

    def _gate(self, preposition: Word) -> Context:
        """Closes a phrase that its head may need: "a ban on dogs", "afraid of dogs"."""
        head = preposition.head
        if head.pos == "a":
            known = f"{head.lower} {preposition.lower}" in PREPOSITION_CLASSES["after_adjectives"]
        elif is_nominal(head) and preposition.lower in PREPOSITION_CLASSES["complements"]:
            known = head.lemma in MODIFIERS["containers"] or senses.is_physical(head.lemma)
        else:
            known = True
        holds_amounts = is_nominal(head) and head.lemma not in MODIFIERS["bounds"]
        return (
            ()
            if known
            else (operator(head.lemma, "closed_to_words" if holds_amounts else "closed"),)
        )


def is_upward(context: Context) -> bool:
    return all(each.is_upward for each in context)


def _resists_negation(phrase: NounPhrase, above: Context) -> bool:
    """ "Did not see two dogs" may be about two dogs that went unseen."""
    specific = phrase.kind == "plain" or phrase.quantifier.some
    return specific and any(each is ADVERBS["not"] for each in above)


def _describes(word: Word) -> bool:
    """Whether the first part of a compound is an adjective or a material: "iron fence"."""
    return word.pos == "a" or (word.pos == "n" and senses.is_a(word.lemma, "substance.n.01"))


def _depth(word: Word) -> int:
    return sum(1 for _ in word.ancestors())
