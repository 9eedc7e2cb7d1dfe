// The whole system, `adversarial`, on the small corpus in fixtures/demo/. It needs no data/.
(import 'adversarial.jsonnet') + {
  train_data_path: 'fixtures/demo/train.jsonl',
  validation_data_path: 'fixtures/demo/dev.jsonl',
  test_data_path: 'fixtures/demo/test.jsonl',
  // After so little data the logic confirms few of the generators' pairs, so the model has a say.
  adventure+:: { pretraining_epochs: 4, check: { confidence: 0.5 } },
  data_loader+: { batch_size: 16 },
  trainer+: { num_epochs: 14 },
}
