"""Exit 0 if _build/html was built from the project as it now stands."""

import sys
from pathlib import Path

from ziolab.website.building import is_current

sys.exit(not is_current(Path("_build/html")))
