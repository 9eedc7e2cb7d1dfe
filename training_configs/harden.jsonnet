// Fine-tunes a Hugging Face NLI classifier, head and all, on generated pairs that it gets wrong.
// `adventure harden` sets `harden`, the data and the seed: see docs/harden.md.
(import 'lib/base.libsonnet') + (import 'lib/sound_rules.libsonnet') + {
  // `pairs` counts originals and generated pairs together. `data_size` is the training file's.
  harden:: { model: 'cross-encoder/nli-deberta-v3-xsmall', pairs: 10000, data_size: 5493, workers: 1 },
  local rounds = 4,
  local originals = std.max(1, std.min(16, std.floor($.harden.pairs / (2 * rounds * $.harden.workers)))),
  local batches = std.max(1, std.round($.harden.pairs / (2 * originals * rounds * $.harden.workers))),

  adventure:: {
    rule_policy: { type: 'contextual', oversample: 4, wrong_share: 0.5, floor: 0.5, even_labels: true, every_form: true },
  },

  train_data_path: 'data/snli/train_1pct.jsonl.gz',
  dataset_reader+: { type: 'nli_text' },
  vocabulary: { type: 'empty' },
  model: { type: 'hugging_face', model_name: $.harden.model, frozen_share: 0.5, target_weight: 2.0 },
  data_loader: { type: 'rounds', batch_size: originals, batches_per_round: batches },
  validation_data_loader: { type: 'augmenting' },
  trainer+: {
    num_epochs: rounds,
    optimizer+: { lr: 5e-5 },
    // The rate stays high while pairs are new: it reaches zero after four passes, or at a later end.
    learning_rate_scheduler: {
      type: 'polynomial_decay',
      warmup_steps: std.ceil(rounds * batches / 10),
      num_steps_per_epoch: std.max(batches, std.ceil($.harden.data_size / (originals * $.harden.workers))),
    },
    grad_norm: 1.0,
    checkpointer+: { save_every_num_batches: 25 },
    callbacks+: [{ type: 'keep_rounds' }],
  },
}
