"""`adventure harden`: the front over `training_configs/harden.jsonnet`."""
