// Table 4, SNLI 1%: the discriminator alone.
local paper = import '../lib/paper.libsonnet';

paper.discriminator + paper.snli
