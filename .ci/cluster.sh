# shellcheck shell=bash
# What the checks of other launchers share. They run in namespaces of their own, so that nothing they start can be
# reached from outside, or outlives them.

# Installs Debian's packages ${@:2} unless command $1 is there.
need() {
    command -v "$1" > /dev/null && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" > /dev/null
}

# Sets mpiexec to that of conda-forge's package $2, which is kept in the folder $1.
need_mpiexec() {
    local prefix=${PEERS:-${TMPDIR:-/tmp}/peers}/$1
    mpiexec=$prefix/bin/mpiexec
    [[ -x $mpiexec ]] || micromamba create -q -y -p "$prefix" -c conda-forge "$2"
}

need_namespaces() {
    if ((EUID != 0)) || ! unshare --net --pid --fork --mount-proc true; then
        echo "skipped: this check must be able to make namespaces"
        exit 0
    fi
    need ip iproute2
}

# Starts the calling script again inside the namespaces. There it sets java to a command with Tutti on its class
# path, and work to a temporary folder.
isolate() {
    if (($$ != 1)); then
        ./tutti --version > /dev/null
        exec timeout -s KILL 400 unshare --net --pid --fork --mount-proc --kill-child "$0"
    fi
    trap 'echo "failed at line $LINENO" >&2' ERR
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    ip link set lo up
    mount -t tmpfs tmpfs /dev/shm
    local jdk built
    { read -r _ && read -r jdk && read -r built; } < target/launcher/cli.stamp
    java=("$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "-Duser.home=$work"
        -cp "$built/library/*")
}

is=dev.tutti.examples.nas.IntegerSort
ft=dev.tutti.examples.nas.FourierTransform

# Runs a NAS benchmark by the command ${@:2}. It must verify on $1 ranks, with no warning, and leave no file.
verify() {
    local output
    output=$("${@:2}" 2> "$work/errors") || { cat "$work/errors"; return 1; }
    echo "${2##*/}: ${output//$'\n'/ }"
    cat "$work/errors"
    [[ $output == *" on $1 ranks"* && ${output##*$'\n'} == VERIFIED && ! -s $work/errors && -z $(ls -A /dev/shm) ]]
}
