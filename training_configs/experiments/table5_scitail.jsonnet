// Table 5 of Kang et al. (2018): each generator alone, on SciTail.
// Its HAND is `negate`, and its positive and negative are entailment and SciTail's neutral.
// For all rules together it prints 64.16 here, and 66.53 in Table 4.
local paper = import 'paper.libsonnet';
local scitail = paper.scitail;
local published(figure) = paper.on_test(['10%'], [figure]);

{
  title: 'Table 5: SciTail',
  seeds: paper.seeds,
  sizes: scitail.sizes(['10%']),
  rows: [
    scitail.row('baseline', 'baseline', published(60.84)),
    scitail.rule_row('ppdb', published(65.52)),
    scitail.rule_row('sick', published(67.49)),
    scitail.rule_row('wordnet', published(64.67)),
    scitail.rule_row('negate', published(69.05)),
    scitail.row('rules', 'rules', published(64.16)),
    scitail.generator_row('entailment', published(67.49)),
    scitail.generator_row('neutral', published(68.95)),
    scitail.row('seq2seq', 'seq2seq', published(70.77)),
  ],
}
