"""Making labelled pairs from sentences. Plain Python: nothing here imports AllenNLP."""
