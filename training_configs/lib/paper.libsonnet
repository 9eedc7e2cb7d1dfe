// The parts of Kang et al. 2018. Each config in paper/ is a sum of them.
local data = import 'data.libsonnet';
local words = import 'words.libsonnet';

local pretraining_epochs = 5;
local generator = { hidden_dim: 200, passes: 1 };
local pretrained = { adventure+:: { pretraining_epochs: pretraining_epochs } };

{
  snli:: data.snli(),
  scitail:: data.scitail() + {
    dataset_reader+: { alpha: 0.5 },
    // SciTail has two classes.
    adventure+:: if std.objectHas(super.adventure, 'generators') then { generators+: { contradiction: null } } else {},
  },

  discriminator:: (import 'base.libsonnet') + {
    dataset_reader+: { mode: 'paper' },
    model: {
      type: 'intra_decomposable_attention',
      text_field_embedder: words.embedder(),
      hidden_dim: 200,
      dropout: 0.2,
      intra_attention: true,
    },
    trainer+: { num_epochs: 30, patience: 5, grad_norm: 5.0, optimizer+: { lr: 0.0005 } },
  },

  // `adventure retrofit` writes this file.
  retrofit:: { model+: { text_field_embedder: words.embedder('runs/retrofitted.txt') } },

  rules:: pretrained {
    dataset_reader+: {
      augmenters: {
        wordnet: {},
        ppdb: { path: 'data/lexicons/ppdb-2.0-s-lexical-equivalence.gz' },
        sick: { path: 'data/lexicons/sick-rules-train.tsv' },
        negate: {},
      },
    },
  },

  seq2seq:: pretrained {
    adventure+:: {
      generators: { entailment: generator, neutral: generator, contradiction: generator },
    },
  },

  reinforce:: { adventure+:: { reinforce: { type: 'batch' } } },
}
