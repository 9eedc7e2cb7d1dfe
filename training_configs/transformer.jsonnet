// A Hugging Face encoder as the discriminator, under the sound rules. For another encoder:
//   (import 'transformer.jsonnet') + { encoder:: { name: 'microsoft/deberta-v3-base', width: 768 } }
// The default was trained on SNLI and MultiNLI, so its scores on those are no low-data figures.
local data = import 'lib/data.libsonnet';

(import 'lib/base.libsonnet') + data.snli() + (import 'lib/sound_rules.libsonnet') + {
  encoder:: { name: 'sentence-transformers/all-MiniLM-L6-v2', width: 384 },
  local pretrained = { type: 'pretrained_transformer', model_name: $.encoder.name },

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
      seq2vec_encoder: { type: 'boe', embedding_dim: $.encoder.width, averaged: true },
      dropout: 0.1,
    },
  },
  data_loader+: { batch_size: 16 },
  trainer+: {
    num_epochs: 3,
    optimizer+: { lr: 1e-4, weight_decay: 0.01 },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.1 },
    grad_norm: 1.0,
    // The mean of the tokens is used instead, and workers would wait for this layer's gradient.
    no_grad: ['transformer_model.pooler'],
  },
}
