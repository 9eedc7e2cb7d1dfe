// What we recommend: `robust_plain`, trained with pairs from every sound rule.
(import 'robust_plain.jsonnet') + (import 'lib/sound_rules.libsonnet')
