import os
import sys

if __name__ == "__main__":
    # `python -m` puts the current directory first on the path, and that is often the tree to scan.
    if not sys.flags.safe_path and sys.path[0] != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]

    from i18npath.cli import main

    sys.exit(main())
