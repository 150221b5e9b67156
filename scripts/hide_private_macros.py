"""Write the file that keeps the package's private macros out of dbt's docs: `make format`."""

import re
from pathlib import Path

MACROS = Path(__file__).parents[1] / "macros"
HIDDEN = MACROS / "dbt" / "hidden.yml"


def hidden_yaml() -> str:
    code = "".join(path.read_text() for path in MACROS.rglob("*.sql"))
    private = sorted(re.findall(r"{% macro (_\w+|\w+__\w+)\(", code))
    lines = [
        "# Keeps the private macros out of dbt's docs. `make format` writes this file.",
        "macros:",
        f"  - {{name: {private[0]}, config: &hidden {{docs: {{show: false}}}}}}",
        *(f"  - {{name: {name}, config: *hidden}}" for name in private[1:]),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    HIDDEN.write_text(hidden_yaml())
