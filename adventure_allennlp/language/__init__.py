"""From text to sentences and words, and back: parsing, inflecting and splicing edits."""

# Before spaCy: as it is imported, it inspects every module that is already loaded.
import wordfreq  # noqa: F401
