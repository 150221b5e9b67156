#!/usr/bin/env bash
# Runs a command against a throwaway Trino cluster, named to it by the TRINO_* variables:
# a coordinator and a separate worker, with an Iceberg catalog in a temporary folder.

pids=()

stop_server() {
    [ ${#pids[@]} -gt 0 ] || return 0
    { kill -KILL "${pids[@]}"; wait "${pids[@]}"; } 2> /dev/null
}

# start_node NAME PORT SETTING...
start_node() {
    local node=$dir/$1
    mkdir -p "$node/etc/catalog"
    cat > "$node/etc/node.properties" <<CONF
node.environment=highwater
node.id=$1
node.bind-ip=$TRINO_HOST
node.internal-address=$TRINO_HOST
CONF
    # Tests send many small queries, so a quick start and little parallelism beat peak speed.
    cat > "$node/etc/jvm.config" <<CONF
-Xmx3G
-Xms512M
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-XX:ReservedCodeCacheSize=256M
-XX:+ExitOnOutOfMemoryError
-Djdk.attach.allowAttachSelf=true
-Djava.io.tmpdir=$node
-Duser.timezone=UTC
CONF
    cat > "$node/etc/config.properties" <<CONF
http-server.http.port=$2
http-server.log.enabled=false
discovery.uri=http://$TRINO_HOST:$TRINO_PORT
plugin.dir=$dir/plugins
query.max-memory-per-node=1800MB
query.max-history=20
query.min-expire-age=30s
task.concurrency=1
scale-writers=false
task.scale-writers.enabled=false
CONF
    printf '%s\n' "${@:3}" >> "$node/etc/config.properties"
    cat > "$node/etc/catalog/$TRINO_CATALOG.properties" <<CONF
connector.name=iceberg
iceberg.catalog.type=TESTING_FILE_METASTORE
hive.metastore.catalog.dir=file://$dir/tables
iceberg.extended-statistics.enabled=false
CONF
    echo connector.name=memory > "$node/etc/catalog/memory.properties"
    # The launcher's wrapper wants a program called python, and the Java installed beside it.
    PATH=$prefix/bin:$PATH python3 "$prefix/opt/trino-server/bin/launcher.py" run \
        --etc-dir "$node/etc" --data-dir "$node" > "$dir/$1.log" 2>&1 &
    pids+=($!)
}

# A query that needs the worker and the catalog succeeds only when both are ready.
is_ready() {
    python3 - 2> /dev/null <<'PYTHON'
import json, os, urllib.request

client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
client.addheaders = [("X-Trino-User", os.environ["TRINO_USER"])]
url = "http://{TRINO_HOST}:{TRINO_PORT}/v1/statement".format_map(os.environ)
query = """select node_id from system.runtime.nodes where not coordinator and state = 'active'
    and exists (select 1 from {TRINO_CATALOG}.information_schema.schemata)""".format_map(os.environ)
page = json.load(client.open(url, query.encode(), timeout=60))
while "nextUri" in page and "data" not in page:
    page = json.load(client.open(page["nextUri"], timeout=60))
raise SystemExit("data" not in page)
PYTHON
}

source "$(dirname "$0")/common.sh"

launcher=$(command -v trino-server) || fail \
    "trino-server is not on the PATH. Install conda-forge's build (about 1 GB, with its Java):" \
    '    micromamba create -y -p ~/trino -c conda-forge trino-server=434' \
    '    export PATH=$PATH:~/trino/bin'
prefix=$(dirname "$(dirname "$(realpath "$launcher")")")

read -r TRINO_PORT worker_port <<< "$(free_ports 2)"
export TRINO_HOST=127.0.0.1 TRINO_PORT TRINO_USER=highwater TRINO_CATALOG=iceberg
unset TRINO_PASSWORD

# Loading two plugins instead of all of them saves most of the start-up time.
mkdir "$dir/plugins" "$dir/tables"
ln -s "$prefix"/opt/trino-server/plugin/{iceberg,memory} "$dir/plugins/"

echo "Starting Trino on port $TRINO_PORT" >&2
start_node coordinator "$TRINO_PORT" coordinator=true node-scheduler.include-coordinator=false
start_node worker "$worker_port" coordinator=false

until is_ready; do
    if ((SECONDS > 240)) || ! kill -0 "${pids[0]}" || ! kill -0 "${pids[1]}"; then
        fail "Trino did not start:" "$(tail -n 30 "$dir"/*.log)"
    fi
    sleep 1
done

"$@"
