// The recommended model on two-class data. The published figures are the best of Table 4.
local paper = import 'paper.libsonnet';
local ours = import 'robustness.libsonnet';
local sizes = ['1%', '10%'];

{
  title: 'Robustness: SciTail',
  seeds: paper.seeds,
  sizes: paper.scitail.sizes(sizes),
  overrides: {
    validation_data_path: 'data/scitail/dev.jsonl.gz',
    test_data_path: 'data/scitail/test.jsonl.gz',
  },
  rows: [
    ours.row('robust_plain'),
    ours.row('robust') + { published: paper.on_test(sizes, [65.78, 70.77]) },
  ],
  sets: [{ name: 'dev', path: 'data/scitail/dev.jsonl.gz' }],
}
