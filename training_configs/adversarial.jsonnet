// `robust`, with learned rule choice, and copying generators whose pairs the logic must confirm.
local words = import 'lib/words.libsonnet';

local generator = {
  hidden_dim: 128,
  copy: true,
  warm_up_passes: 3,
  temperature: 0.5,
  drop_degenerate: true,
  attempts: 6,
};

(import 'robust.jsonnet') + {
  adventure:: {
    pretraining_epochs: 2,
    generators: { entailment: generator, neutral: generator, contradiction: generator },
    pretrained_file: words.spacy,
    generator_share: 0.2,
    check: {},
    // No wrong label is paid for, so the generators may drift further than by default.
    reinforce: { type: 'per_example', learning_rate: 0.0002, drift_weight: 0.3 },
    rule_policy: {},
  },
}
