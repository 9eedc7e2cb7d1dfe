// The parts of Szalapski, Zhang and Zhang's models. Each config here is a sum of them.
local data = import '../lib/data.libsonnet';
local words = import '../lib/words.libsonnet';

local base = (import '../lib/base.libsonnet') + data.snli('10pct');

{
  bilstm:: base {
    model: { type: 'bilstm_pair', hidden_dim: 50 },
    trainer+: { num_epochs: 5, grad_norm: 5.0, optimizer+: { lr: 0.003 } },
  },

  attention:: base {
    model: { type: 'intra_decomposable_attention', intra_attention: false, hidden_dim: 100, dropout: 0.1 },
    trainer+: { num_epochs: 5, grad_norm: 5.0 },
  },

  glove(dim):: {
    local file = 'data/vectors/glove.6B.%dd.part.txt.gz' % dim,
    model+: { text_field_embedder: words.embedder(file, dim, trainable=false) },
  },

  // Comes after `glove`. tagger.jsonnet trains the tagger, and `adventure srl-tag` writes the cache.
  roles:: {
    dataset_reader+: {
      tokenizer: { type: 'srl', tagger: 'runs/srl/tagger/model.tar.gz', cache: 'runs/srl/tags.sqlite' },
      token_indexers: {
        tokens: { type: 'single_id', lowercase_tokens: true },
        roles: { type: 'srl_roles' },
      },
    },
    model+: {
      text_field_embedder+: {
        token_embedders+: { roles: { type: 'embedding', vocab_namespace: 'roles', embedding_dim: 50 } },
      },
    },
  },
}
