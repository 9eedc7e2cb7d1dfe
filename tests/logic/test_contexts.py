"""Each marked word is upward (+), downward (-), non-monotone (=) or closed (?)."""

import re

import pytest

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import project

MARKS = {Relation.ENTAILED: "+", Relation.ENTAILING: "-", Relation.INDEPENDENT: "=", None: "?"}
MARK = re.compile(r"(\w+)\[(.)\]")


@pytest.mark.parametrize(
    "marked",
    [
        # Quantifiers, in both arguments
        "Every dog[-] chased a cat[+].",
        "Most dogs[=] chased a cat[+].",
        "Few dogs[-] chased a cat[-].",
        "At most three dogs[-] chased a cat[-].",
        "At least three dogs[+] chased a cat[+].",
        "Exactly two dogs[=] chased a cat[=].",
        "Only dogs[+] chased a cat[-].",
        "Not every dog[+] chased a cat[-].",
        "None of the dogs[-] chased a cat[-].",
        "Each dog chased[-] at most four cats[-].",
        "Any dog[-] can chase a cat[?].",
        "She can chase a cat[+].",
        "He did not chase any dog[-].",
        "He is taller than any dog[-].",
        "Members of no party voted[?].",
        # Negation, at any depth
        "The man[+] no longer keeps a dog[?].",
        "It is false that he bought a dog[-].",
        "It is not true that no boy[+] has a dog[+].",
        "I don't think that he has never bought a dog[+].",
        "He left[+] without buying a dog[-].",
        "He did not feed the dog[?].",
        "No animal[-] that no boy[+] fed chased a cat[-].",
        "A man who did not buy a dog[-] sold a cat[+].",
        # Verbs and adjectives that take a clause
        "He managed to buy a dog[+].",
        "He failed to buy a dog[-].",
        "He did not fail to buy a dog[+].",
        "He declined to buy a dog[-].",
        "He was unable to buy a dog[-].",
        "He is too tired[?] to buy a dog[-].",
        "She prevented him from buying a dog[-].",
        "She knows that he bought a dog[+].",
        "She regrets that he bought a dog[?].",
        "He grobbled to buy a dog[?].",
        "He was keen to buy a dog[?].",
        "They heard the whisper that he bought a dog[?].",
        # Conditions and conjunctions
        "If you have a dog[-], you need a leash[+].",
        "He stays unless a dog[+] barks.",
        "The server returns an error when users[-] upload files[-].",
        "When a dog[+] barked, he left.",
        "He hid lest a dog[?] should bark.",
        "He did not buy a dog[-] or a cat[-].",
        "Neither Ed nor Jo bought a dog[-].",
        "He did not buy a dog[-], but she sold a cat[+].",
        # Adjectives, kinds and modals
        "He bought a fake gun[?].",
        "He saw a small elephant[?].",
        "The tallest boy[?] bought a dog[+].",
        "Employees[-] get a bonus[+].",
        "Problems[?] arise.",
        "The firm must hire some lawyers[+].",
        "The firm must report a leak[?].",
        "The firm must not hire a lawyer[-].",
        "The firm may hire a lawyer[?].",
        "The firm may not hire a lawyer[-].",
        "They imposed a ban on dogs[?].",
    ],
)
def test_polarity(marked):
    [sentence] = parse([MARK.sub(r"\1", marked)])
    contexts, expected = Contexts(sentence), dict(MARK.findall(marked))
    found = {
        word.text: MARKS[project(Relation.ENTAILED, contexts.of_word(word))]
        for word in sentence.words
        if word.text in expected
    }
    assert found == expected
