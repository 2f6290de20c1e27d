#!/bin/bash
#SBATCH --job-name=tellurion-propagate
#SBATCH --array=0-15
#
# Propagates a catalogue in the tasks of a job array. The last task to finish joins their parts
# into OUT.h5, and their tables of encounters into one.
#
#   sbatch [--array=0-N] [--gres=gpu:1] slurm-propagate.sh OUT.h5 FILE... --to T [FLAG...]
#
# With --site, it makes an ephemeris in the same way:
#
#   sbatch slurm-propagate.sh OUT.h5 FILE... --site CODE --fields FIELDS.csv [FLAG...]
#
# To run task K again, repeat the command with --array=K.
set -euo pipefail
output=$1
shift
parts=$output.parts-$(printf '%s\n' "$@" | cksum | cut -d' ' -f1)
task=$SLURM_ARRAY_TASK_ID

# The first array says how many parts there are.
mkdir -p "$parts"
[[ -L $parts/count ]] || ln -s "$SLURM_ARRAY_TASK_COUNT" "$parts/count" 2>/dev/null || true
count=$(readlink "$parts/count")

command=propagate
flags=()
encounters=
while (($#)); do
    case $1 in
    --encounters) encounters=$2 && shift ;;
    --encounters=*) encounters=${1#*=} ;;
    --site | --site=*) command=ephemeris && flags+=("$1") ;;
    *) flags+=("$1") ;;
    esac
    shift
done
[[ -z $encounters ]] || flags+=(--encounters "$parts/$task.csv")

tellurion "$command" "${flags[@]}" --part "$task/$count" -o "$parts/$task.h5"
touch "$parts/$task.done"

for ((other = 0; other < count; ++other)); do
    [[ -e $parts/$other.done ]] || exit 0
done
mkdir "$parts/joining" 2>/dev/null || exit 0
trap 'rm -rf "$parts/joining"' EXIT
[[ -z $encounters ]] || tellurion import "$parts"/*.csv -o "$encounters"
tellurion import "$parts"/*.h5 -o "$output"
rm -r "$parts"
