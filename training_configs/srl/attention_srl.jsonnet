// The SRL paper's future work: roles with cross-sentence attention.
local srl = import 'parts.libsonnet';

srl.attention + srl.glove(100) + srl.roles
