#!/usr/bin/env bash
# network.sh RATE PROGRAM [ARGUMENT...]
# Runs four ranks of an MPICH program as if on four hosts. Each has a network namespace, and talks TCP over a link
# that sends at RATE, as in 1gbit. Needs root and iproute2. It touches only namespaces that it makes, and removes them.
set -euo pipefail
rate=$1 ranks=4 hub=anyfft-$$
shift
made=()
remove_namespaces() { for name in "${made[@]}"; do ip netns delete "$name"; done; }
trap remove_namespaces EXIT
add_namespace() { ip netns add "$1" && made+=("$1") && ip -n "$1" link set lo up; }

add_namespace "$hub"
ip -n "$hub" link add switch up type bridge
for ((rank = 0; rank < ranks; rank++)); do
  host=$hub-$rank
  add_namespace "$host"
  ip -n "$hub" link add "port$rank" up master switch type veth peer name wire netns "$host"
  ip -n "$host" address add "10.0.0.$((rank + 1))/24" dev wire
  ip -n "$host" link set wire up
  tc -n "$host" qdisc add dev wire root tbf rate "$rate" burst 256kb latency 50ms
done

# The ranks still share a kernel, so MPI and AnyFFT must be told not to share memory.
export MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=wire ANYFFT_MPI_SHARED_MEMORY=0
# shellcheck disable=SC2016 # Each rank's shell expands these.
ip netns exec "$hub" mpiexec -n $ranks bash -c 'exec ip netns exec "$0-$PMI_RANK" "$@"' "$hub" "$@"
