import sys

from i18npath.cli import main

if __name__ == "__main__":
    sys.exit(main())
