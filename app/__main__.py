"""`python -m app` is the `sea-battle` command."""

import sys

from app.cli import main

if __name__ == "__main__":
    sys.exit(main())
