#!/usr/bin/env bash
# Installs dbt 2 inside the virtual environment $1, as the command `dbt2`.
set -euo pipefail
venv=$(realpath "$1")
home=$venv/dbt2

"$venv/bin/uv" venv --quiet --clear --python "$venv/bin/python" "$home"
"$venv/bin/uv" pip install --quiet --python "$home" dbt-core==2.0.0a2

# dbt 2 downloads DuckDB on its first run, unless it finds the library. This pins the version.
if command -v micromamba > /dev/null; then
    micromamba create --yes --quiet --prefix "$home/duckdb" --override-channels \
        --channel conda-forge libduckdb=1.5.1
fi

cat > "$venv/bin/dbt2" <<SCRIPT
#!/bin/sh
export DBT_DISABLE_VERSION_CHECK=1 DBT_SEND_ANONYMOUS_USAGE_STATS=false RUST_BACKTRACE=0
LD_LIBRARY_PATH="$home/duckdb/lib" exec "$home/bin/dbt" "\$@"
SCRIPT
chmod +x "$venv/bin/dbt2"
