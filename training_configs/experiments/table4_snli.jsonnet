// Table 4 of Kang et al. (2018), upper half.
local paper = import 'paper.libsonnet';
local sizes = ['1%', '10%', '50%', '100%'];
local row(name, figures) = paper.snli.row(name, name, paper.on_test(sizes, figures));

{
  title: 'Table 4: SNLI',
  seeds: paper.seeds,
  sizes: paper.snli.sizes(sizes),
  rows: [
    row('baseline', [57.68, 75.03, 82.77, 84.52]),
    row('retrofit', [57.04, 73.45, 81.18, 84.14]),
    row('seq2seq', [58.35, 75.66, 82.91, 84.68]),
    row('rules', [60.45, 77.11, 83.51, 84.40]),
    row('adventure', [59.33, 76.03, 83.02, 83.25]),
  ],
}
