# Shared by the server scripts, which define stop_server. Leaves a temporary folder in $dir.
set -euo pipefail

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Prints that many different free loopback ports.
free_ports() {
    python3 -c '
import socket, sys
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*(each.getsockname()[1] for each in sockets))' "$1"
}

[ $# -gt 0 ] || fail "usage: $0 COMMAND [ARGUMENT...]"

dir=$(mktemp -d -t highwater-server.XXXXXX)
trap 'stop_server || true; rm -rf "$dir"' EXIT
