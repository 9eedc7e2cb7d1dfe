// Table 4, SciTail 1%: fixed, pretrained seq2seq generators.
local paper = import '../../lib/paper.libsonnet';

paper.discriminator + paper.seq2seq + paper.scitail
