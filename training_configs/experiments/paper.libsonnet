// What the specs for Kang et al. (2018) share. Paths are relative to where the command is run.
local size(name, path, fraction=null) = {
  name: name,
  overrides: { train_data_path: path }
             + if fraction == null then {} else { 'dataset_reader.fraction': fraction },
};

local dataset(configs, sizes, labels) = {
  sizes(names):: [size(name, sizes[name][0], sizes[name][1]) for name in names],

  row(name, config, published={}, overrides={}):: {
    name: name,
    config: configs + config + '.jsonnet',
    overrides: overrides,
    published: published,
  },

  // The `rules` config with just one source of rules.
  rule_row(source, published={}):: self.row(source, 'rules', published, {
    ['dataset_reader.augmenters.' + other]: null
    for other in ['wordnet', 'ppdb', 'sick', 'negate']
    if other != source
  }),

  // The `seq2seq` config with just one label's generator.
  generator_row(label, published={}):: self.row('seq2seq_' + label, 'seq2seq', published, {
    ['trainer.callbacks.0.generators.' + other]: null
    for other in labels
    if other != label
  }),
};

{
  seeds: [1, 2, 3],

  snli: dataset('training_configs/paper/', {
    '1%': ['data/snli/train_1pct.jsonl.gz', null],
    '5%': ['data/snli/train_10pct.jsonl.gz', 0.5],
    '10%': ['data/snli/train_10pct.jsonl.gz', null],
    '50%': ['data/snli/train_50pct.jsonl.gz', null],
    '100%': ['data/snli/train.jsonl.gz', null],
  }, ['entailment', 'neutral', 'contradiction']),

  scitail: dataset('training_configs/paper/scitail/', {
    '1%': ['data/scitail/train_1pct.jsonl.gz', null],
    '10%': ['data/scitail/train_10pct.jsonl.gz', null],
    '50%': ['data/scitail/train_50pct.jsonl.gz', null],
    '100%': ['data/scitail/train.jsonl.gz', null],
  }, ['entailment', 'neutral']),

  // Published test accuracies, one for each of `sizes`.
  on_test(sizes, figures):: { test: { [sizes[i]]: figures[i] for i in std.range(0, std.length(sizes) - 1) } },
}
