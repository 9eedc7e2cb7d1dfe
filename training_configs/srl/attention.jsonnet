// attention_srl.jsonnet without roles, to compare it with.
local srl = import 'parts.libsonnet';

srl.attention + srl.glove(100)
