"""From pair files to batches: the reader, its augmenters and its data loader."""
