// allennlp-models' semantic role labeller (He et al. 2017), cut down to train in minutes on a CPU.
// The span F1 is the official CoNLL-2005 script's, which needs Perl.
local glove = 'data/vectors/glove.6B.100d.part.txt.gz';
local word_dim = 100;
local predicate_dim = 28;

{
  dataset_reader: {
    type: 'srl_conll',
    token_indexers: { tokens: { type: 'single_id', lowercase_tokens: true } },
  },
  train_data_path: 'data/srl/ewt.train.gold_conll.gz',
  validation_data_path: 'data/srl/ewt.dev.gold_conll.gz',
  test_data_path: 'data/srl/ewt.test.gold_conll.gz',
  evaluate_on_test: true,

  // The words are GloVe's and their vectors are frozen, so the tagger treats a word that it never
  // saw like its neighbours. All splits add to the vocabulary, since each has rare roles of its own.
  vocabulary: {
    pretrained_files: { tokens: glove },
    only_include_pretrained_words: true,
    min_pretrained_embeddings: { tokens: -1 },
  },
  model: {
    type: 'srl',
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'embedding', pretrained_file: glove, embedding_dim: word_dim, trainable: false },
      },
    },
    binary_feature_dim: predicate_dim,
    encoder: {
      type: 'padded_bilstm',
      input_size: word_dim + predicate_dim,
      hidden_size: 80,
      num_layers: 3,
      dropout: 0.1,
    },
    // One flag must be heard among a hundred word features.
    initializer: { regexes: [['binary_feature_embedding', { type: 'normal', std: 1 }]] },
  },

  data_loader: { batch_sampler: { type: 'bucket', batch_size: 32, sorting_keys: ['tokens'] } },
  validation_data_loader: {
    batch_sampler: { type: 'bucket', batch_size: 512, sorting_keys: ['tokens'] },
  },
  trainer: {
    num_epochs: 6,
    optimizer: { type: 'adam', lr: 0.005 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    grad_norm: 1,
    validation_metric: '+f1-measure-overall',
  },
}
