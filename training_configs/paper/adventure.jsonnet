// Table 4, SNLI 1%: rules, and seq2seq generators trained by REINFORCE.
local paper = import '../lib/paper.libsonnet';

paper.discriminator + paper.rules + paper.seq2seq + paper.reinforce + paper.snli
