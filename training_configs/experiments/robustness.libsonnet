// What the specs for our own models share.
{
  row(name, config=name, overrides={}):: {
    name: name,
    config: 'training_configs/%s.jsonnet' % config,
    overrides: overrides,
  },

  challenge_sets: [
    { name: 'breaking_nli', path: 'data/challenge/breaking_nli.jsonl.gz' },
    { name: 'pmonli', path: 'data/challenge/pmonli.jsonl' },
    { name: 'nmonli_train', path: 'data/challenge/nmonli_train.jsonl' },  // Never trained on.
    { name: 'nmonli_test', path: 'data/challenge/nmonli_test.jsonl' },
    { name: 'negation_snli', path: 'data/challenge/negation_snli.txt' },
  ],
}
