// The recommended model with and without sound rules, and the parts of `adversarial` one by one.
local paper = import 'paper.libsonnet';
local ours = import 'robustness.libsonnet';

local uniform = { 'trainer.callbacks.0.rule_policy': null };
local batch = { 'trainer.callbacks.0.reinforce': { type: 'batch', learning_rate: 0.0002 } };
// The rules whose labels an NLI model, as a judge, mostly disputes.
local hard = ['move_adjective', 'negate_related', 'swap', 'swap_preposition', 'under_negation'];
local easy = { ['dataset_reader.augmenters.' + rule]: null for rule in hard };
local regenerated(name) = { name: name, path: 'data/snli/test.jsonl.gz', challenge: name };

{
  title: 'Robustness: SNLI',
  seeds: paper.seeds,
  sizes: paper.snli.sizes(['1%', '10%']),
  rows: [
    ours.row('robust_plain'),
    ours.row('robust'),
    ours.row('robust_easy', 'robust', easy),
    ours.row('adversarial'),
    ours.row('adversarial_uniform', 'adversarial', uniform),
    ours.row('adversarial_batch', 'adversarial', batch),
    ours.row('esim'),
  ],
  sets: ours.challenge_sets + [
    regenerated('soswap'),
    regenerated('addamod'),
    { name: 'sick', path: 'data/sick/SICK_test_annotated.txt' },
  ],
}
