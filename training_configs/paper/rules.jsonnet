// Table 4, SNLI 1%: rule generators.
local paper = import '../lib/paper.libsonnet';

paper.discriminator + paper.rules + paper.snli
