"""Run the command line as `python -m cijie`."""

import sys

from cijie.cli import main

if __name__ == "__main__":
    sys.exit(main())
