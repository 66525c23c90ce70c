# shellcheck shell=bash disable=SC2154
# What is done on the cluster: an install, the chart's test, and an upgrade and a rolling restart under load.

chart=deploy/helm/qipan
release=(qipan "$chart" --values scripts/cluster/values.yaml --wait --wait-for-jobs --timeout 15m)

sql() {
    kubectl exec qipan-postgres-0 -- psql --username qipan --no-align --tuples-only --command "$1"
}

make_namespace() {
    kubectl create namespace qipan
    # The API server refuses any pod that is less confined than this.
    kubectl label namespace qipan pod-security.kubernetes.io/enforce=restricted
    await "the namespace" kubectl get serviceaccount default
}

install_chart() {
    helm install "${release[@]}"
    kubectl get pods
}

test_chart() {
    helm test qipan --logs --timeout 5m
    (($(sql 'SELECT count(*) FROM games WHERE ended_ms IS NOT NULL') > 0)) || fail "the chart's test ended no game"
}

install_previous() {
    helm install qipan "$scratch/previous/$chart" --values scripts/cluster/values.yaml --set image.tag=previous \
        --wait --wait-for-jobs --timeout 15m >/dev/null
}

# The generated passwords must outlast it.
upgrade_chart() {
    helm upgrade "${release[@]}" >/dev/null
}

restart_services() {
    kubectl rollout restart deployment --selector qipan/service
}

service_pods() {
    kubectl get pods --selector qipan/service --output name | sort
}

are_gone() {
    [[ -z $(comm -12 <(echo "$1") <(service_pods)) ]]
}

has_live_games() {
    (($(sql 'SELECT count(*) FROM games WHERE ended_ms IS NULL AND plies > 0') > 0))
}

# Takes a command that replaces every service's pods.
under_load() {
    local gateway load old_pods
    gateway=$(kubectl get service qipan-gateway --output 'jsonpath={.spec.clusterIP}')
    first_game=$(sql 'SELECT first_game_id(now())')
    # With job control, so that it does not ignore the SIGINT that ends it.
    set -m
    "$QIPAN" load --server "$gateway:7700" --game fog-xiangqi --games "$games" --seconds 3600 --json \
        >"$scratch/load.json" 2>"$scratch/load.log" &
    load=$!
    set +m
    await "the load" has_live_games
    old_pods=$(service_pods)
    "$@"
    kubectl get deployments --selector qipan/service --output name | xargs -n 1 kubectl rollout status --timeout 15m |
        grep success
    await "the old pods to go" are_gone "$old_pods"
    echo "replaced $(wc -l <<<"$old_pods") pods"
    kill -INT "$load"
    # It fails for a retry too, and retries are expected.
    wait "$load" || true
    cat "$scratch/load.log" "$scratch/load.json"
}

expect_none() {
    local count
    count=$(sql "SELECT count(*) FROM games WHERE id >= '$first_game' AND ($2)")
    echo "$1: $count"
    ((count == 0)) || fail "there are $1"
}

is_settled() {
    (($(sql 'SELECT count(*) FROM endings') == 0))
}

check_nothing_lost() {
    local seen logged restarts
    sql "SELECT count(*) || ' games ended by ' || coalesce(reason, 'nothing') FROM games WHERE id >= '$first_game'
        GROUP BY reason ORDER BY count(*) DESC"
    seen=$(jq .actions "$scratch/load.json")
    logged=$(sql "SELECT count(*) FROM game_log WHERE game_id >= '$first_game' AND action IS NOT NULL")
    echo "actions that an opponent saw: $seen; actions in the log: $logged"
    ((logged >= seen)) || fail "the log lacks actions that were seen"
    expect_none "unfinished games" 'ended_ms IS NULL'
    expect_none "games lost on time or by disconnection" "reason ~ 'time|disconnect|abandon|abort'"
    expect_none "logs with a gap" 'head <> (SELECT count(*) FROM game_log WHERE game_id = id)'
    expect_none "logs with an action twice or missing" 'plies <> (SELECT count(action) FROM game_log WHERE game_id = id)'
    await "every game to be settled" is_settled
    expect_none "games without a result" 'NOT EXISTS (SELECT FROM results WHERE game_id = games.id)'
    echo "outages: $(sql "SELECT count(*) || ', the longest of ' || coalesce(max(to_ms - from_ms), 0) || ' ms'
        FROM outages WHERE first_game_id(to_timestamp(from_ms / 1000.0)) >= '$first_game'")"
    restarts=$(kubectl get pods --output json | jq '[.items[].status.containerStatuses[]?.restartCount] | add')
    ((restarts == 0)) || fail "containers crashed $restarts times"
    jq --exit-status ".games == $games and .actions > 0 and .errors == .retries" "$scratch/load.json" >/dev/null ||
        fail "the load met failures that a retry did not mend"
}

show_state() {
    kubectl get pods --output wide --request-timeout 20s
    kubectl get events --field-selector type=Warning --request-timeout 20s | tail -n 10
    tail -n 3 /var/log/pods/*/*/*.log "$scratch"/{kubelet,kube-proxy,containerd,coredns}.log | cut -c 1-300
}
