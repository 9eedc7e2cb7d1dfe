// Add this to a config for every sound rule that needs no file. See docs/rules.md.
local rules = [
  'synonym', 'hypernym', 'hyponym', 'antonym', 'cohyponym', 'number',
  'negate', 'under_negation', 'outside_negation',
  'negate_related', 'negate_unrelated', 'negated_modifier',
  'drop_modifier', 'add_modifier', 'move_adjective',
  'swap', 'swap_preposition', 'reorder', 'passive',
  'swap_parties', 'converse', 'amount', 'date', 'modal', 'quantifier', 'only', 'someone',
  'embed', 'wrap', 'extract', 'false_subject',
  'drop_conjunct', 'connective', 'comparative', 'before_after', 'other_name', 'time', 'hedge',
];

{
  dataset_reader+: { mode: 'sound', augmenters: { [rule]: {} for rule in rules } },
}
