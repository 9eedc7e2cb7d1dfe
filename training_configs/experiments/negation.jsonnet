// Section 5.4 of Kang et al. (2018): NEGATE alone, scored on the SNLI test pairs that hold a
// negation. The section gives no training size, so its figures stand under the full set.
local paper = import 'paper.libsonnet';
local snli = paper.snli;

{
  title: 'Negation',
  seeds: paper.seeds,
  sizes: snli.sizes(['1%', '10%', '100%']),
  rows: [
    snli.row('baseline', 'baseline', { nega_snli: { '100%': 76.64 } }),
    snli.rule_row('negate', { nega_snli: { '100%': 82.74 } }),
  ],
  sets: [
    { name: 'nega_snli', path: 'data/snli/test.jsonl.gz', challenge: 'nega' },
    { name: 'negation', path: 'data/challenge/negation_snli.txt' },
  ],
}
