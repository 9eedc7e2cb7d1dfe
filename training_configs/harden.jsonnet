// The recipe of `adventure harden` under AllenNLP's trainer: it fine-tunes a Hugging Face NLI
// classifier, head and all, on generated pairs that it gets wrong. It makes no check for forgetting.
(import 'lib/base.libsonnet') + (import 'lib/sound_rules.libsonnet') + {
  harden:: { model: 'cross-encoder/nli-deberta-v3-xsmall' },
  adventure:: {
    rule_policy: { type: 'contextual', oversample: 4, wrong_share: 0.5, floor: 0.5, even_labels: true },
  },

  train_data_path: 'data/snli/train_1pct.jsonl.gz',
  dataset_reader+: { type: 'nli_text' },
  vocabulary: { type: 'empty' },
  model: { type: 'hugging_face', model_name: $.harden.model, frozen_share: 0.5, target_weight: 2.0 },
  data_loader+: { batch_size: 16 },
  trainer+: {
    num_epochs: 1,
    optimizer+: { lr: 5e-5 },
    grad_norm: 1.0,
    checkpointer+: { save_every_num_batches: 25 },
  },
}
