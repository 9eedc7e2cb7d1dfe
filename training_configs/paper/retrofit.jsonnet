// Table 4, SNLI 1%: retrofitted word vectors.
local paper = import '../lib/paper.libsonnet';

paper.discriminator + paper.retrofit + paper.snli
