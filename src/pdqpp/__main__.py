import sys

from pdqpp.cli.main import main

sys.exit(main())
