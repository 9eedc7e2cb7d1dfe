// `adversarial`, with a fine-tuned T5 for each label. They are fluent enough for a pair to be used
// where the logic abstains and the discriminator is sure, and too slow on a CPU for REINFORCE.
local generator = {
  model_name: 'google-t5/t5-small',
  temperature: 0.5,
  drop_degenerate: true,
  attempts: 3,
  stock: 1000,
};

(import 'adversarial.jsonnet') + {
  adventure+:: {
    pretraining_epochs: 1,
    generators: { entailment: generator, neutral: generator, contradiction: generator },
    pretrained_file: null,
    check: { confidence: 0.8 },
    reinforce: null,
  },
}
