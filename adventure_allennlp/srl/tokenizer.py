"""A tokenizer whose tokens carry their semantic roles, and the indexer for those roles."""

from functools import cached_property
from pathlib import Path
from typing import Optional

from allennlp.data import Token, TokenIndexer, Tokenizer, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer

from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.frames import TaggedSentence
from adventure_allennlp.srl.identity import HOW_TO_TRAIN, TaggerId, archive_file
from adventure_allennlp.srl.tagger import Tagger

_TAGGER_NAMESPACE = "srl_tagger"
_HOW_TO_NAME = """--overrides '{"dataset_reader.tokenizer.tagger": "PATH"}'"""


class RoleToken(Token):
    __slots__ = ("role", "tagger")

    def __init__(self, text: str, role: str, tagger: TaggerId) -> None:
        super().__init__(text)
        self.role = role
        self.tagger = tagger


@Tokenizer.register("srl")
class SrlTokenizer(Tokenizer):
    """Splits as spaCy does, and gives each token its tag in `TaggedSentence.roles`.

    Registered as `srl`. Sentences come from `cache`, a file from `adventure srl-tag` that need not
    exist and is never added to. The rest go to `tagger`, an archive that is loaded on first need.
    """

    def __init__(self, tagger: str, cache: Optional[str] = None, cuda_device: int = -1) -> None:
        self._tagger_path = tagger
        self._cache_path = cache
        self._cuda_device = cuda_device

    def tokenize(self, text: str) -> list[Token]:
        return self.batch_tokenize([text])[0]

    def batch_tokenize(self, texts: list[str]) -> list[list[Token]]:
        tagged = self._cache.get(texts) if self._cache else {}
        if untagged := [text for text in texts if text not in tagged]:
            tagged |= self._tagger.tag(untagged)
        return [self._tokens(tagged[text]) for text in texts]

    def _tokens(self, sentence: TaggedSentence) -> list[Token]:
        tagger = self._cache.tagger if self._cache else self._tagger_id
        assert tagger is not None  # With no cache, the sentence came from the tagger.
        roles = zip(sentence.words, sentence.roles, strict=True)
        return [RoleToken(word, role, tagger) for word, role in roles]

    @cached_property
    def _tagger_id(self) -> TaggerId | None:
        """None when the tagger is missing, which is no fault while the cache has every sentence."""
        return TaggerId.of(self._tagger_path) if archive_file(self._tagger_path).exists() else None

    @cached_property
    def _cache(self) -> TagCache | None:
        if self._cache_path is None or not Path(self._cache_path).exists():
            return None
        return TagCache(self._cache_path, self._tagger_id)

    @cached_property
    def _tagger(self) -> Tagger:
        if self._tagger_id is None:
            raise InputError(
                f"This model uses semantic roles, and its tagger is not at {self._tagger_path} "
                f"(relative to {Path.cwd()}). Put the tagger there, or name it with "
                f"{_HOW_TO_NAME}. For a new model, first train one: `{HOW_TO_TRAIN}`."
            )
        return Tagger(self._tagger_id.path, cuda_device=self._cuda_device)


@TokenIndexer.register("srl_roles")
class RoleIndexer(SingleIdTokenIndexer):
    """Indexes the roles from the `srl` tokenizer. Registered as `srl_roles`.

    It puts the tagger's checksum in the vocabulary, and so in the model's archive. Another tagger's
    roles are refused, since they would change the model's answers without a word.
    """

    def __init__(self, namespace: str = "roles") -> None:
        super().__init__(namespace=namespace, feature_name="role")

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter[_TAGGER_NAMESPACE][_tagger_of(token).sha256] += 1
        super().count_vocab_items(token, counter)

    def tokens_to_indices(
        self, tokens: list[Token], vocabulary: Vocabulary
    ) -> dict[str, list[int]]:
        known = vocabulary.get_token_to_index_vocabulary(_TAGGER_NAMESPACE)
        if tokens and (tagger := _tagger_of(tokens[0])).sha256 not in known:
            expected = max(known, key=known.get)
            raise InputError(
                f"This model was trained with another SRL tagger (SHA-256 {expected[:12]}), not "
                f"{tagger}. Name its own with {_HOW_TO_NAME}, or train the model again."
            )
        return super().tokens_to_indices(tokens, vocabulary)


def _tagger_of(token: Token) -> TaggerId:
    if not isinstance(token, RoleToken):
        raise InputError(
            f"The `srl_roles` indexer found no role on the token {token.text!r}. "
            "Give the reader the tokenizer {type: 'srl', tagger: PATH}."
        )
    return token.tagger
