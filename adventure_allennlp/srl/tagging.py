"""Filling a tag cache."""

import logging
from collections.abc import Iterable
from pathlib import Path

from more_itertools import chunked

from adventure_allennlp.display import progress_bar
from adventure_allennlp.files import StrPath
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.identity import TaggerId

logger = logging.getLogger(__name__)

# The most that an interruption can lose.
SENTENCES_PER_COMMIT = 2000


def fill_cache(
    path: StrPath,
    sentences: Iterable[str],
    archive: StrPath,
    *,
    batch_size: int = 128,
    cuda_device: int = -1,
) -> tuple[int, int]:
    """Tag the distinct sentences that the cache lacks. Return how many it lacked and had."""
    tagger_id = TaggerId.of(archive)
    distinct = list(dict.fromkeys(sentences))
    missing = distinct
    if Path(path).exists():
        missing = TagCache.open_or_create(path, tagger_id).missing(distinct)
    if missing:
        from adventure_allennlp.srl.tagger import MAX_WORDS, Tagger  # Slow to import.

        # Loaded first, so that a bad archive leaves no cache that is bound to it.
        tagger = Tagger(tagger_id.path, batch_size=batch_size, cuda_device=cuda_device)
        cache = TagCache.open_or_create(path, tagger_id)
        too_long = 0
        with progress_bar(total=len(missing), unit="sentences") as progress:
            for chunk in chunked(missing, SENTENCES_PER_COMMIT):
                tagged = tagger.tag(chunk)
                cache.add(tagged)
                too_long += sum(len(sentence.words) > MAX_WORDS for sentence in tagged.values())
                progress.update(len(chunk))
        if too_long:
            logger.warning(
                "Sentences with roles on only their first %d words: %d.", MAX_WORDS, too_long
            )
    return len(missing), len(distinct) - len(missing)
