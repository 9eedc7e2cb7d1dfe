// The whole system, `adversarial`, on the small corpus in fixtures/demo/. It needs no data/.
(import 'adversarial.jsonnet') + {
  train_data_path: 'fixtures/demo/train.jsonl',
  validation_data_path: 'fixtures/demo/dev.jsonl',
  test_data_path: 'fixtures/demo/test.jsonl',
  adventure+:: { pretraining_epochs: 4 },
  data_loader+: { batch_size: 16 },
  trainer+: { num_epochs: 14 },
}
