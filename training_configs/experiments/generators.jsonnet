// What the seq2seq generators add to the rules: `rules` is `adversarial` without them.
local paper = import 'paper.libsonnet';
local ours = import 'robustness.libsonnet';

local generators = 'trainer.callbacks.0.generators';
// Quicker on a processor that has bfloat16, and far slower on one that has not.
local bfloat16 = {
  ['%s.%s.bfloat16' % [generators, label]]: true
  for label in ['entailment', 'neutral', 'contradiction']
};

{
  title: 'Generators: SNLI',
  seeds: paper.seeds,
  // A discriminator that does not see the logic's features, so the check is news to it.
  overrides: {
    'dataset_reader.logic_features': false,
    'model.type': 'relation_attention',
    'model.hidden_dim': 150,
    'model.dropout': 0.2,
    'trainer.num_epochs': 12,
  },
  sizes: paper.snli.sizes(['1%', '10%']),
  rows: [
    ours.row('rules', 'adversarial', { [generators]: null }),
    ours.row('lstm', 'adversarial'),
    ours.row('t5', 'adversarial_t5', bfloat16),
  ],
  sets: [{ name: 'dev', path: 'data/snli/dev.jsonl.gz' }] + ours.challenge_sets,
}
