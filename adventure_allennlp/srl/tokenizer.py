"""A tokenizer whose tokens carry their semantic roles, and the indexer for those roles."""

from functools import cached_property
from typing import Optional

from allennlp.data import Token, TokenIndexer, Tokenizer, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer

from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.tagger import HOW_TO_NAME, Tagger

_TAGGER_NAMESPACE = "srl_tagger"


class RoleToken(Token):
    __slots__ = ("role", "tagger")

    def __init__(self, text: str, role: str, tagger: str | None) -> None:
        super().__init__(text)
        self.role, self.tagger = role, tagger


@Tokenizer.register("srl")
class SrlTokenizer(Tokenizer):
    """Splits as spaCy does, and gives each token its tag in `TaggedSentence.roles`.

    Registered as `srl`. Sentences come from `cache`, a file from `adventure srl-tag` that need not
    exist and is never added to. The rest go to `tagger`, an archive that is loaded on first need.
    """

    def __init__(self, tagger: str, cache: Optional[str] = None, cuda_device: int = -1) -> None:
        self._tagger, self._cache_path = Tagger(tagger, cuda_device=cuda_device), cache

    def tokenize(self, text: str) -> list[Token]:
        return self.batch_tokenize([text])[0]

    def batch_tokenize(self, texts: list[str]) -> list[list[Token]]:
        tagged = dict(self._cache.get(texts) if self._cache else ())
        if untagged := [text for text in texts if text not in tagged]:
            tagged |= self._tagger.tag(untagged)
        maker = (self._cache or self._tagger).sha256
        pairs = (zip(tagged[text].words, tagged[text].roles, strict=True) for text in texts)
        return [[RoleToken(word, role, maker) for word, role in each] for each in pairs]

    @cached_property
    def _cache(self) -> TagCache | None:
        return TagCache(self._cache_path, self._tagger) if self._cache_path else None


@TokenIndexer.register("srl_roles")
class RoleIndexer(SingleIdTokenIndexer):
    """Indexes the roles from the `srl` tokenizer. Registered as `srl_roles`.

    It puts the tagger's checksum in the vocabulary, and so in the model's archive. Another tagger's
    roles are refused, since they would change the model's answers without a word.
    """

    def __init__(self, namespace: str = "roles") -> None:
        super().__init__(namespace=namespace, feature_name="role")

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter[_TAGGER_NAMESPACE][_tagger_of(token)] += 1
        super().count_vocab_items(token, counter)

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, list]:
        known = vocabulary.get_token_to_index_vocabulary(_TAGGER_NAMESPACE)
        if tokens and (tagger := _tagger_of(tokens[0])) not in known:
            raise InputError(
                f"This model was trained with another SRL tagger (SHA-256 {[*known][-1]:.12}, not "
                f"{tagger:.12}). Name its own with {HOW_TO_NAME}, or train the model again."
            )
        return super().tokens_to_indices(tokens, vocabulary)


def _tagger_of(token: Token) -> str:
    if not (isinstance(token, RoleToken) and token.tagger):
        raise InputError(
            f"The `srl_roles` indexer found no role on the token {token.text!r}. "
            "Give the reader the tokenizer {type: 'srl', tagger: PATH}."
        )
    return token.tagger
