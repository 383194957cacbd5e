#!/usr/bin/env bash
# A real Slurm with one node, on loopback, for the tests. It runs as the user who starts it, and
# needs Debian's slurmctld, slurmd, slurm-client and munge.
#
#   tests/slurm/cluster.sh start DIR    then:  . DIR/environment
#   tests/slurm/cluster.sh stop DIR
#
# SLURM_TEST_PORT moves its two ports, and SLURM_TEST_SETTINGS adds lines to slurm.conf.
set -euo pipefail
PATH=$PATH:/usr/sbin

if [[ $# -ne 2 || ! $1 =~ ^(start|stop)$ ]]; then
    echo "usage: $0 start|stop DIR" >&2
    exit 2
fi
state=$(realpath -m "$2")
export SLURM_CONF=$state/slurm.conf

configure() {
    local host port=${SLURM_TEST_PORT:-16817}
    host=$(hostname -s)
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$state/munge/socket
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
MinJobAge=3600
KillWait=30
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 CPUs=12 RealMemory=16000
PartitionName=main Nodes=n1 Default=YES MaxTime=INFINITE State=UP
${SLURM_TEST_SETTINGS:-}
END
    # Snakemake's plugin takes SLURM_CONF out of the environment before it calls srun.
    printf '#!/usr/bin/env bash\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$srun" >"$state/bin/srun"
    chmod +x "$state/bin/srun"
    printf 'export SLURM_CONF=%q LEARNABILITY_TEST_SLURM=%q PATH=%q:"$PATH"\n' \
        "$SLURM_CONF" "$state" "$state/bin" >"$state/environment"
}

start() {
    for program in munged slurmctld slurmd srun; do
        command -v $program >/dev/null || { echo "$program is not installed." >&2; exit 1; }
    done
    if [[ -e $state/slurmctld.pid ]]; then
        echo "A cluster was started in $state. Stop it first." >&2
        exit 1
    fi
    srun=$(dirname "$(command -v sbatch)")/srun # not the wrapper of an earlier start
    mkdir -p "$state"/{bin,munge,spool,state}
    chmod 755 "$state" "$state/munge"
    configure
    mungekey --create --force --keyfile "$state/munge/key"
    munged --key-file "$state/munge/key" --socket "$state/munge/socket" \
        --pid-file "$state/munged.pid" --log-file "$state/munge/log" --seed-file "$state/munge/seed"
    slurmctld -c
    slurmd -c -N n1
    while ((SECONDS < 60)); do
        [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]] && return
        sleep 0.5
    done
    tail "$state"/slurm*.log >&2
    stop
    exit 1
}

stop() {
    if [[ -e $state/slurmctld.pid ]] && scancel --me --signal KILL --full; then
        scancel --me
        for _ in {1..60}; do
            [[ -z $(squeue --noheader) ]] && break
            sleep 0.5
        done
    fi
    for daemon in slurmd slurmctld munged; do
        [[ -s $state/$daemon.pid ]] || continue
        pid=$(<"$state/$daemon.pid")
        # The number may have passed to another process since the file was written.
        running() { [[ $(ps -o comm=,stat= -p "$pid") =~ ^$daemon\ +[^Z\ ] ]]; }
        running && kill "$pid"
        for _ in {1..100}; do
            running || break
            sleep 0.1
        done
        rm -f "$state/$daemon.pid"
    done
}

"$1"
