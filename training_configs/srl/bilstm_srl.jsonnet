// The SRL paper's model: GloVe 50d and a 50-d role embedding.
local srl = import 'parts.libsonnet';

srl.bilstm + srl.glove(50) + srl.roles
