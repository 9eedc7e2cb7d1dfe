// What every entailment config shares. A config adds its data and model, and may set the hidden
// field `adventure`, the callback's options.
{
  adventure:: {},

  random_seed: 1,
  numpy_seed: 1,
  pytorch_seed: 1,
  dataset_reader: { type: 'nli', augmenters: {}, alpha: 1.0, fraction: 1.0 },
  // Otherwise dev and test words would get trainable rows.
  datasets_for_vocab_creation: ['train'],
  data_loader: { type: 'augmenting', batch_size: 64 },
  trainer: {
    optimizer: { type: 'fused_adam', lr: 0.001 },
    validation_metric: '+accuracy',
    checkpointer: { keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
    // TensorBoard comes second, so that it sees the first callback's metrics.
    callbacks: [{ type: 'adventure' } + $.adventure, { type: 'tensorboard' }],
  },
}
