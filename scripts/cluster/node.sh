# shellcheck shell=bash disable=SC2154
# A Kubernetes of one node. It must run in network, mount and process namespaces of its own, and ends with them.

node_ip=10.87.0.1
pod_network=10.88.0.0/24
dns_ip=$node_ip
pause=localhost/pause:1

daemon() {
    "$@" >"$scratch/$1.log" 2>&1 &
}

# Polls for up to ten minutes. Takes what is waited for, and a command.
await() {
    local what=$1 deadline=$((SECONDS + 600))
    shift
    until "$@" >"$scratch/await.log" 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for $what: $(cat "$scratch/await.log")"
        sleep 1
    done
}

isolate() {
    local folder setting
    # Only now, when nothing is shared with the machine any more.
    mount --make-rshared /
    for folder in /run /var/log /var/lib/cni /var/lib/containers /var/lib/kubelet; do
        mkdir -p "$folder"
        mount -t tmpfs tmpfs "$folder"
    done
    # The kubelet would set these for the whole machine. It is shown plain files that already hold what it wants.
    for setting in kernel/panic=10 kernel/panic_on_oops=1 vm/overcommit_memory=1 vm/panic_on_oom=0 \
        kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
        [[ -e /proc/sys/${setting%=*} ]] || continue
        echo "${setting#*=}" >"/run/${setting//\//.}"
        mount --bind "/run/${setting//\//.}" "/proc/sys/${setting%=*}"
    done
    ip link set lo up
    # The node's address, and a default route that leads nowhere, without which nothing is sent to a Service.
    ip link add node type bridge
    ip address add "$node_ip/24" dev node
    ip link set node up
    ip route add default dev node
    unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
}

# The containers' control groups are all that outlasts the namespaces.
remove_cgroups() {
    local container
    for container in "$scratch"/containerd/io.containerd.grpc.v1.cri/{containers,sandboxes}/*; do
        if [[ -d $container ]]; then rmdir /sys/fs/cgroup/{,*/}k8s.io/"${container##*/}" 2>/dev/null || true; fi
    done
    rmdir /sys/fs/cgroup/{,*/}k8s.io 2>/dev/null || true
}

start_runtime() {
    mkdir "$scratch/cni"
    cat >"$scratch/cni/pods.conflist" <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods", "isDefaultGateway": true,
  "hairpinMode": true, "ipam": {"type": "host-local", "ranges": [[{"subnet": "$pod_network"}]]}}]}
END
    cat >"$scratch/containerd.toml" <<END
version = 2
root = "$scratch/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$pause"
restrict_oom_score_adj = true
disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"
conf_dir = "$scratch/cni"
END
    daemon containerd --config "$scratch/containerd.toml"
    await containerd ctr version
}

start_control_plane() {
    local token key=$scratch/accounts.key ca=$scratch/certificates/apiserver.crt
    token=$(openssl rand -hex 16)
    (umask 077 && openssl genrsa -out "$key" 2048 && echo "$token,admin,1,system:masters" >"$scratch/tokens.csv")
    daemon etcd --data-dir /run/etcd
    daemon kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir="${ca%/*}" --bind-address=127.0.0.1 \
        --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --token-auth-file="$scratch/tokens.csv" \
        --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/24 --service-account-key-file="$key" \
        --service-account-signing-key-file="$key" --service-account-issuer=https://localhost \
        --kubelet-preferred-address-types=InternalIP
    await "the API server's certificate" test -s "$ca"
    export KUBECONFIG=$scratch/kubeconfig KUBECACHEDIR=$scratch/cache HELM_CACHE_HOME=$scratch/cache
    {
        kubectl config set-cluster test --server https://127.0.0.1:6443 --certificate-authority "$ca"
        kubectl config set-credentials admin --token "$token"
        kubectl config set-context test --cluster test --user admin --namespace qipan
        kubectl config use-context test
    } >/dev/null
    await "the API server" kubectl get --raw /readyz
    local alone=(--kubeconfig="$KUBECONFIG" --secure-port=0 --leader-elect=false)
    daemon kube-scheduler "${alone[@]}"
    daemon kube-controller-manager "${alone[@]}" --service-account-private-key-file="$key" --root-ca-file="$ca" \
        --flex-volume-plugin-dir="$scratch/plugins" --node-monitor-grace-period=10m
}

start_node() {
    cat >"$scratch/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $node_ip
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
maxOpenFiles: 16384
resolvConf: ""
clusterDNS: [$dns_ip]
clusterDomain: cluster.local
volumePluginDir: $scratch/plugins
# The images cannot be pulled again, and the disk is not the cluster's to tidy.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 10Mi}
localStorageCapacityIsolation: false
featureGates: {KubeletInUserNamespace: true}
END
    daemon kubelet --kubeconfig "$KUBECONFIG" --config "$scratch/kubelet.yaml" --hostname-override node \
        --node-ip "$node_ip" --root-dir "$scratch/kubelet" --cert-dir "$scratch/kubelet/pki"
    # Masquerading brings replies back through the node, whether or not its bridges pass through iptables.
    daemon kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override node --conntrack-max-per-core=0 \
        --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0 --oom-score-adj=0 --masquerade-all
    # Answers are cached for 30 s, as kubeadm has it.
    cat >"$scratch/Corefile" <<END
.:53 {
    bind $dns_ip
    kubernetes cluster.local {
        kubeconfig $KUBECONFIG test
        ttl 30
    }
    cache 30
}
END
    daemon coredns -conf "$scratch/Corefile"
    await "the node" kubectl wait --for condition=Ready node/node
}

# One volume, for the trial's Postgres to claim.
make_volume() {
    mkdir "$scratch/volume"
    kubectl apply --filename - >/dev/null <<END
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume}
spec:
  capacity: {storage: 8Gi}
  accessModes: [ReadWriteOnce]
  local: {path: $scratch/volume}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node]}]}]
END
}
