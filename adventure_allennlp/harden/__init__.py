"""`adventure harden`: fine-tuning a Hugging Face classifier on generated pairs."""
