# shellcheck shell=bash disable=SC2154
# The cluster's images, made from this machine's files. Those of Postgres and NATS stand in for the official ones,
# under the same names and with the same users, folders and entrypoints.

# Takes the image's name, a folder of its files, and the rest of its Dockerfile.
build_from() {
    printf 'FROM scratch\nCOPY . /\n%s\n' "$3" >"$scratch/Dockerfile"
    buildah bud --quiet --pull-never --file "$scratch/Dockerfile" --tag "$1" "$2" >/dev/null
    load_image "$1"
}

load_image() {
    buildah push --quiet "$1" "docker-archive:$scratch/image.tar:$1"
    ctr --namespace k8s.io images import "$scratch/image.tar" >/dev/null
    rm "$scratch/image.tar"
}

copy_busybox() {
    local applet
    install -D /bin/busybox "$1/bin/busybox"
    for applet in sh sleep chmod; do ln -s busybox "$1/bin/$applet"; done
}

pause_image() {
    copy_busybox "$scratch/pause"
    build_from "$pause" "$scratch/pause" 'USER 65535
ENTRYPOINT ["/bin/sh", "-c", "trap exit TERM; sleep 2147483647 & wait"]'
}

postgres_image() {
    local root=$scratch/postgres-image home postgres_bin program
    home=$(printf '%s\n' /usr/lib/postgresql/* | sort -V | tail -n 1)
    postgres_bin=$home/bin
    [[ -x $postgres_bin/initdb ]] || fail "Debian's postgresql package is needed"
    copy_busybox "$root"
    for program in initdb pg_ctl pg_isready postgres psql; do
        install -D "$postgres_bin/$program" "$root$postgres_bin/$program"
    done
    cp -RL --parents "$home"/lib/{plpgsql,dict_snowball}.so "/usr/share/postgresql/${home##*/}/"{*.*,timezonesets,tsearch_data,extension/plpgsql*} \
        /usr/share/zoneinfo/{UTC,Etc/UTC} "$root"
    copy_libraries "$root" "$root$postgres_bin"/*
    install -D scripts/cluster/postgres-entrypoint "$root/usr/local/bin/docker-entrypoint.sh"
    mkdir -p "$root"/{etc,run}
    mkdir -p "$root/var" && ln -s ../run "$root/var/run"
    echo 'postgres:x:999:999::/var/lib/postgresql:/bin/sh' >"$root/etc/passwd"
    build_from "$1" "$root" "ENV PATH=$postgres_bin:/usr/local/bin:/bin
STOPSIGNAL SIGINT
ENTRYPOINT [\"docker-entrypoint.sh\"]"
}

nats_image() {
    install -D "$nats_server" "$scratch/nats-image/nats-server"
    copy_libraries "$scratch/nats-image" "$nats_server"
    build_from "$1" "$scratch/nats-image" 'ENTRYPOINT ["/nats-server"]'
}

# Takes the tag and the binary.
qipan_image() {
    QIPAN=$2 scripts/build-image "docker.io/library/qipan:$1" >"$scratch/build-image.log" 2>&1 ||
        fail "the image was not built: $(cat "$scratch/build-image.log")"
    load_image "docker.io/library/qipan:$1"
}

# Under the names that the chart has by default.
make_images() {
    local values=deploy/helm/qipan/values.yaml
    # Nothing is left in this machine's own store of images.
    export CONTAINERS_STORAGE_CONF=$scratch/storage.conf
    printf '[storage]\ndriver = "vfs"\ngraphroot = "%s"\nrunroot = "/run/containers"\n' "$scratch/images" \
        >"$CONTAINERS_STORAGE_CONF"
    pause_image
    postgres_image "$(grep -o 'docker.io/library/postgres:.*' "$values")"
    nats_image "$(grep -o 'docker.io/library/nats:.*' "$values")"
    qipan_image "$version" "$QIPAN"
    qipan_image previous "$scratch/previous/qipan"
}
