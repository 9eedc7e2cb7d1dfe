// The SRL paper's baseline: GloVe 100d.
local srl = import 'parts.libsonnet';

srl.bilstm + srl.glove(100)
