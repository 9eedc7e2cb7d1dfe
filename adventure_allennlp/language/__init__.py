"""From text to sentences and words, and back: parsing, inflecting and splicing edits."""
