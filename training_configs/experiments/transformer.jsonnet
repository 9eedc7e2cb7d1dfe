// MiniLM with and without sound rules, at a size that one CPU core can train. MiniLM has already
// seen all of SNLI, so read only the gap between the rows, and not their level.
local paper = import 'paper.libsonnet';
local ours = import 'robustness.libsonnet';

{
  title: 'A transformer: SNLI',
  sizes: [{ name: '0.2%', overrides: { 'dataset_reader.fraction': 0.2 } }] + paper.snli.sizes(['1%']),
  // Validating costs more than training here, so the last epoch is kept.
  overrides: { validation_data_path: null, 'trainer.num_epochs': 2 },
  rows: [
    ours.row('transformer_plain', 'transformer', { 'dataset_reader.augmenters': {} }),
    ours.row('transformer'),
  ],
  sets: ours.challenge_sets,
}
