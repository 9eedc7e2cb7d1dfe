// Word vectors. `source` is a GloVe-format file, or spacy:MODEL.
{
  spacy:: 'spacy:en_core_web_lg',

  embedder(source=self.spacy, dim=300, trainable=true):: {
    token_embedders: {
      tokens: {
        type: 'pretrained_words',
        pretrained_file: source,
        embedding_dim: dim,
        trainable: trainable,
      },
    },
  },
}
