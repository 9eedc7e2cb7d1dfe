// The recommended model, with no generated pairs.
local data = import 'lib/data.libsonnet';
local words = import 'lib/words.libsonnet';

(import 'lib/base.libsonnet') + data.snli() + {
  dataset_reader+: { word_relations: true, logic_features: true },
  model: {
    type: 'logic_attention',
    text_field_embedder: words.embedder(trainable=false),
    hidden_dim: 64,
    dropout: 0.15,
    label_smoothing: 0.15,
  },
  data_loader+: { batch_size: 32 },
  trainer+: {
    // No patience: on a few hundred pairs, accuracy dips for several epochs before it rises.
    num_epochs: 8,
    optimizer+: { lr: 0.002, weight_decay: 0.05 },
    moving_average: { type: 'exponential', decay: 0.998 },
  },
}
