#!/bin/bash
#SBATCH --job-name=tellurion-propagate
#SBATCH --array=0-15
#
# Propagates a catalogue in the tasks of a job array, then joins their parts into OUT.h5.
#
#   sbatch [--array=0-N] [--gres=gpu:1] slurm-propagate.sh OUT.h5 FILE... --to T [FLAG...]
set -euo pipefail
output=$1
shift
parts=$output.parts-$SLURM_ARRAY_JOB_ID
mkdir -p "$parts"

# The first task queues the join, which starts once every task has succeeded.
if ((SLURM_ARRAY_TASK_ID == 0)); then
    sbatch --job-name=tellurion-join --dependency="afterok:$SLURM_ARRAY_JOB_ID" \
        --kill-on-invalid-dep=yes \
        --wrap="tellurion import ${parts@Q}/*.h5 -o ${output@Q} && rm -r ${parts@Q}"
fi

tellurion propagate "$@" --part "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    -o "$parts/$SLURM_ARRAY_TASK_ID.h5"
