// Table 4 of Kang et al. (2018), lower half.
local paper = import 'paper.libsonnet';
local sizes = ['1%', '10%', '50%', '100%'];
local row(name, figures) = paper.scitail.row(name, name, paper.on_test(sizes, figures));

{
  title: 'Table 4: SciTail',
  // Runs differ by several points here, which three seeds can hide.
  seeds: std.range(1, 10),
  sizes: paper.scitail.sizes(sizes),
  rows: [
    row('baseline', [56.60, 60.84, 73.24, 74.29]),
    row('retrofit', [59.75, 67.99, 69.05, 72.63]),
    row('seq2seq', [65.78, 70.77, 74.68, 76.92]),
    row('rules', [61.74, 66.53, 73.99, 79.03]),
    row('adventure', [63.28, 66.78, 74.77, 78.60]),
  ],
}
