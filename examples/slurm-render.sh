#!/bin/bash
#SBATCH --job-name=tellurion-render
#SBATCH --array=0-15
#
# Renders the frames of a film in the tasks of a job array, into FOLDER, then encodes FOLDER.mp4.
#
#   sbatch [--array=0-N] [--gres=gpu:1] slurm-render.sh FOLDER FRAMES FILE... [FLAG...]
set -euo pipefail
folder=${1%/}
frames=$2
shift 2
mkdir -p "$folder"

# The first task queues the encoding, which starts once every task has succeeded.
if ((SLURM_ARRAY_TASK_ID == 0)) && command -v ffmpeg >/dev/null; then
    sbatch --job-name=tellurion-encode --dependency="afterok:$SLURM_ARRAY_JOB_ID" \
        --kill-on-invalid-dep=yes \
        --wrap="ffmpeg -v error -nostdin -y -framerate 30 -i ${folder@Q}/%06d.png -frames:v $frames \
                -pix_fmt yuv420p ${folder@Q}.mp4"
fi

first=$((frames * SLURM_ARRAY_TASK_ID / SLURM_ARRAY_TASK_COUNT))
end=$((frames * (SLURM_ARRAY_TASK_ID + 1) / SLURM_ARRAY_TASK_COUNT))
if ((end > first)); then
    tellurion render "$@" --frames "$frames" --range "$first:$end" -o "$folder/%06d.png"
fi
