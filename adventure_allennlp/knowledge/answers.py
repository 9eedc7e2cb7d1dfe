"""How answers and documents are worded: the contents of `answers.toml`."""

import re

from adventure_allennlp.knowledge import data

FUNCTION_WORDS = data.words("answers.words.function")
DENIALS = data.words("answers.words.denials")
PARTIAL = data.words("answers.words.partial")
LEANING = data.words("answers.words.leaning")


def pattern(name: str) -> re.Pattern[str]:
    patterns = data.entry("answers.patterns")
    found = patterns[name]
    text = found if isinstance(found, str) else "|".join(f"(?:{each})" for each in found)
    return re.compile(text.replace("SOURCE", rf"\b{patterns['source']}\b"), re.I)
