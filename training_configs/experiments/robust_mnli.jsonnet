// The recommended model on general English.
local ours = import 'robustness.libsonnet';

{
  title: 'Robustness: MultiNLI',
  overrides: {
    train_data_path: 'data/mnli/train_10k.jsonl.gz',
    validation_data_path: 'data/mnli/dev.jsonl.gz',
    test_data_path: 'data/mnli/test.jsonl.gz',
    'trainer.num_epochs': 4,
  },
  rows: [ours.row('robust_plain'), ours.row('robust')],
  sets: [
    { name: 'sick', path: 'data/sick/SICK_test_annotated.txt' },
    { name: 'business', path: 'benchmarks/business_pairs.tsv' },
  ],
}
