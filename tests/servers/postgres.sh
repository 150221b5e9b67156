#!/usr/bin/env bash
# Runs a command against a throwaway PostgreSQL server, named to it by the PG* variables.

stop_server() {
    if [ -f "$dir/data/postmaster.pid" ]; then
        as_owner pg_ctl stop --silent --pgdata data --mode immediate
    fi
}

# PostgreSQL refuses to run as root.
as_owner() {
    if [ "$EUID" = 0 ]; then
        (cd "$dir" && runuser -u nobody -- "$bin/$1" "${@:2}")
    else
        (cd "$dir" && "$bin/$1" "${@:2}")
    fi
}

source "$(dirname "$0")/common.sh"

# Debian keeps the server's programs off the PATH.
initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -1)
[ -x "$initdb" ] || fail \
    "PostgreSQL's initdb is not on the PATH. On Debian or Ubuntu, install the server and wal2json:" \
    "    sudo apt-get install postgresql" \
    '    sudo apt-get install "postgresql-$(ls /usr/lib/postgresql | sort -V | tail -1)-wal2json"'
bin=$(dirname "$initdb")

PGPORT=$(free_ports 1)
PGPASSWORD=$(python3 -c 'import secrets; print(secrets.token_hex())')
export PGHOST=127.0.0.1 PGPORT PGUSER=highwater PGPASSWORD PGDATABASE=postgres
# These would take a client to another server.
unset PGHOSTADDR PGSERVICE

echo "$PGPASSWORD" > "$dir/password"
if [ "$EUID" = 0 ]; then chown -R nobody "$dir"; fi
as_owner initdb --pgdata data --username "$PGUSER" --pwfile password --auth scram-sha-256 \
    --encoding UTF8 --no-locale --no-sync > /dev/null

cat >> "$dir/data/postgresql.conf" <<CONF
listen_addresses = '$PGHOST'
port = $PGPORT
unix_socket_directories = ''
timezone = 'UTC'
wal_level = logical
# The data is thrown away, so it need not survive a power cut.
fsync = off
full_page_writes = off
shared_buffers = 256MB
work_mem = 64MB
CONF
as_owner pg_ctl start --silent --wait --pgdata data --log server.log ||
    fail "PostgreSQL did not start:" "$(tail -20 "$dir/server.log")"

"$@"
