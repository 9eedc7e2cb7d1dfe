// Add one of these to a config to choose its data. `adventure fetch` downloads the files.
local splits(folder, train) = {
  train_data_path: 'data/%s/%s.jsonl.gz' % [folder, train],
  validation_data_path: 'data/%s/dev.jsonl.gz' % folder,
  test_data_path: 'data/%s/test.jsonl.gz' % folder,
};

{
  snli(size='1pct'):: splits('snli', 'train_' + size),
  scitail(size='1pct'):: splits('scitail', 'train_' + size),
}
