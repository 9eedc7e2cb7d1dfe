// The whole system, `adversarial`, on the small corpus in fixtures/demo/. It needs no data/.
(import 'adversarial.jsonnet') + {
  train_data_path: 'fixtures/demo/train.jsonl',
  validation_data_path: 'fixtures/demo/dev.jsonl',
  test_data_path: 'fixtures/demo/test.jsonl',
  adventure+:: {
    pretraining_epochs: 4,
    // The logic reads every attempt, so six would take most of the run's time.
    generators+: { [label]+: { attempts: 1 } for label in ['entailment', 'neutral', 'contradiction'] },
  },
  data_loader+: { batch_size: 16 },
  trainer+: { num_epochs: 8 },
}
