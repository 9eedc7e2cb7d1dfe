// Table 4, SciTail 1%: the discriminator alone.
local paper = import '../../lib/paper.libsonnet';

paper.discriminator + paper.scitail
