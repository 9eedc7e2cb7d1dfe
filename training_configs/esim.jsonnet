// allennlp-models' ESIM (Chen et al. 2017) as the discriminator, under the sound rules.
local data = import 'lib/data.libsonnet';
local words = import 'lib/words.libsonnet';

local width = 150;
local bilstm(inputs) = { type: 'lstm', input_size: inputs, hidden_size: width, bidirectional: true };
local layer(inputs, outputs, activation) =
  { input_dim: inputs, hidden_dims: outputs, num_layers: 1, activations: activation };

(import 'lib/base.libsonnet') + data.snli() + (import 'lib/sound_rules.libsonnet') + {
  model: {
    type: 'stock_classifier',
    model: {
      type: 'esim',
      text_field_embedder: words.embedder(trainable=false),
      encoder: bilstm(300),
      matrix_attention: { type: 'dot_product' },
      projection_feedforward: layer(8 * width, width, 'relu'),
      inference_encoder: bilstm(width),
      output_feedforward: layer(8 * width, width, 'relu'),
      output_logit: layer(width, 3, 'linear'),
      dropout: 0.3,
    },
  },
  data_loader+: { batch_size: 32 },
  trainer+: { num_epochs: 15, patience: 3, grad_norm: 5.0 },
}
