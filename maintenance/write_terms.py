"""Write LICENSE, NOTICE and the licence in pyproject.toml from model_cards/terms.toml.

python maintenance/write_terms.py
"""

import re
from pathlib import Path

from framesem.hub.terms import package_expression, package_files

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    project = re.sub(r'(?m)^license = ".*"$', f'license = "{package_expression()}"', project)
    for name, text in (package_files() | {"pyproject.toml": project}).items():
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
