# shellcheck shell=bash
# What an installed Entail must do. A server gets a network of its own, so its port is free.

: "${work:?}"

FORMULA='x >= 3 || x >= 5'
SIMPLIFIED='x >= 3'
server="" network=""
trap 'kill -KILL $network $(server_process) 2>/dev/null || true' EXIT

# simplifies ENTAIL...
simplifies() {
    [ "$(input=$FORMULA "$@" simplify -)" = "$SIMPLIFIED" ] || fail "simplify gave a wrong answer"
    [ "$(input='(assert false) (check-sat)' "$@" solve --solver cvc5 -)" = unsat ] ||
        fail "cvc5 gave no answer"
}

# beside_server inside...
beside_server() {
    enter_network=/proc/$network/ns/net "$@"
}

# start_server PORT inside...
start_server() {
    address=http://127.0.0.1:$1
    shift
    if [ -z "$network" ]; then
        exec {ready}< <(exec unshare --net sh -c 'ip link set lo up && echo $$ && exec sleep infinity')
        read -r network <&"$ready"
    fi
    beside_server "$@" &
    server=$!
    fetch /healthz --retry 120 --retry-delay 1 --retry-connrefused >/dev/null 2>&1 ||
        fail "the server did not start"
}

# The first process inside the root, whose end ends the others.
server_process() {
    local process=$server
    while [ -n "$process" ] && [ "/proc/$process/ns/pid" -ef /proc/self/ns/pid ]; do
        process=$(pgrep --parent "$process")
    done
    echo "$process"
}

# As `docker stop` does.
stop_server() {
    local first
    first=$(server_process)
    kill -TERM "$first"
    timeout 30 tail --pid="$first" --follow /dev/null || fail "SIGTERM did not stop the server"
    wait "$server" || fail "the server stopped with an error"
    server=""
}

serves() {
    local file
    [[ $(fetch /) = *app.js* ]] || fail "the page is missing"
    for file in app.js app.css frontend.js frontend_bg.wasm languages_bg.wasm; do
        fetch "/assets/$file" --output /dev/null || fail "the page lacks $file"
    done
    fetch '/api/v1/runs?wait=true' --json "{\"job\":\"simplify\",\"input\":\"$FORMULA\"}" \
        --output "$work/run.json"
    grep --quiet --fixed-strings "\"$SIMPLIFIED\"" "$work/run.json" || fail "see $work/run.json"
    grep --quiet '"checked_by":\["cvc5"' "$work/run.json" || fail "cvc5 did not confirm the proof"
}

# fetch PATH CURL_FLAGS...
fetch() {
    nsenter --net="/proc/$network/ns/net" curl --fail --silent --show-error "$address$1" "${@:2}"
}
