// The SRL paper's future work: roles added to the very word vectors of bilstm.jsonnet.
local srl = import 'parts.libsonnet';

srl.bilstm + srl.glove(100) + srl.roles
