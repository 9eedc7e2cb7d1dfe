// The ratio of generated to original pairs. Kang et al. (2018, section 5) choose 0.5 for SciTail on
// dev data, and the paper's body gives no figures for the others.
local paper = import 'paper.libsonnet';
local scitail = paper.scitail;

{
  title: 'Alpha: SciTail',
  seeds: paper.seeds,
  sizes: scitail.sizes(['1%', '10%']),
  rows: [scitail.row('baseline', 'baseline')] + [
    scitail.row('alpha_%g' % alpha, 'rules', overrides={ 'dataset_reader.alpha': alpha })
    for alpha in [0.25, 0.5, 1, 2]
  ],
  sets: [{ name: 'dev', path: 'data/scitail/dev.jsonl.gz' }],
}
