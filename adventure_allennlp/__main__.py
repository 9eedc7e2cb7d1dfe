"""`python -m adventure_allennlp` is the `adventure` command."""

import sys

from adventure_allennlp.commands import main

if __name__ == "__main__":
    sys.exit(main())
