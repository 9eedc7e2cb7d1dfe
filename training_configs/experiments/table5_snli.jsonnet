// Table 5 of Kang et al. (2018): each generator alone, on SNLI. The paper uses 5%; 1% is quicker.
// Its HAND is `negate`, and its positive and negative are entailment and contradiction.
local paper = import 'paper.libsonnet';
local snli = paper.snli;
local published(figure) = paper.on_test(['5%'], [figure]);

{
  title: 'Table 5: SNLI',
  seeds: paper.seeds,
  sizes: snli.sizes(['1%', '5%']),
  rows: [
    snli.row('baseline', 'baseline', published(69.18)),
    snli.rule_row('ppdb', published(72.81)),
    snli.rule_row('sick', published(71.32)),
    snli.rule_row('wordnet', published(71.54)),
    snli.rule_row('negate', published(71.15)),
    snli.row('rules', 'rules', published(71.31)),
    snli.generator_row('entailment', published(71.21)),
    snli.generator_row('contradiction', published(71.76)),
    snli.generator_row('neutral', published(71.72)),
    snli.row('seq2seq', 'seq2seq', published(72.28)),
  ],
}
