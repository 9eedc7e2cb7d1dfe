// Table 4, SciTail 1%: rule generators.
local paper = import '../../lib/paper.libsonnet';

paper.discriminator + paper.rules + paper.scitail
