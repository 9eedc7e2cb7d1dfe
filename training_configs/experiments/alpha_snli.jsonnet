// The ratio of generated to original pairs. Kang et al. (2018, section 5) choose 1.0 for SNLI on
// dev data, and the paper's body gives no figures for the others.
local paper = import 'paper.libsonnet';
local snli = paper.snli;

{
  title: 'Alpha: SNLI',
  seeds: paper.seeds,
  sizes: snli.sizes(['1%', '10%']),
  rows: [snli.row('baseline', 'baseline')] + [
    snli.row('alpha_%g' % alpha, 'rules', overrides={ 'dataset_reader.alpha': alpha })
    for alpha in [0.25, 0.5, 1, 2]
  ],
  sets: [{ name: 'dev', path: 'data/snli/dev.jsonl.gz' }],
}
