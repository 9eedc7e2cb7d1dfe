// A Hugging Face encoder as the discriminator, under the sound rules.
local data = import 'lib/data.libsonnet';

local name = 'sentence-transformers/all-MiniLM-L6-v2';
local width = 384;
local pretrained = { type: 'pretrained_transformer', model_name: name };

(import 'lib/base.libsonnet') + data.snli() + (import 'lib/sound_rules.libsonnet') + {
  dataset_reader+: {
    tokenizer: pretrained { add_special_tokens: false },
    token_indexers: { tokens: pretrained },
    combine_input_fields: true,
  },
  model: {
    type: 'stock_classifier',
    model: {
      type: 'basic_classifier',
      text_field_embedder: { token_embedders: { tokens: pretrained } },
      seq2vec_encoder: { type: 'boe', embedding_dim: width, averaged: true },
      dropout: 0.1,
    },
  },
  data_loader+: { batch_size: 16 },
  trainer+: {
    num_epochs: 3,
    optimizer+: { lr: 1e-4, weight_decay: 0.01 },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.1 },
    grad_norm: 1.0,
  },
}
