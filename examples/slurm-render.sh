#!/bin/bash
#SBATCH --job-name=tellurion-render
#SBATCH --array=0-15
#
# Renders the frames of a film in the tasks of a job array, into FOLDER. The last task to finish
# encodes them as FOLDER.mp4.
#
#   sbatch [--array=0-N] [--gres=gpu:1] slurm-render.sh FOLDER FRAMES FILE... [FLAG...]
#
# To run task K again, repeat the command with --array=K.
set -euo pipefail
folder=${1%/}
frames=$2
parts=$folder/.parts-$(printf '%s\n' "$@" | cksum | cut -d' ' -f1)
task=$SLURM_ARRAY_TASK_ID
shift 2

# The first array says how many parts there are.
mkdir -p "$parts"
[[ -L $parts/count ]] || ln -s "$SLURM_ARRAY_TASK_COUNT" "$parts/count" 2>/dev/null || true
count=$(readlink "$parts/count")

rate=30
previous=
for flag; do
    [[ $previous != --fps ]] || rate=$flag
    [[ $flag != --fps=* ]] || rate=${flag#*=}
    previous=$flag
done

first=$((frames * task / count))
end=$((frames * (task + 1) / count))
if ((end > first)); then
    tellurion render "$@" --frames "$frames" --range "$first:$end" -o "$folder/%06d.png"
fi
touch "$parts/$task.done"

for ((other = 0; other < count; ++other)); do
    [[ -e $parts/$other.done ]] || exit 0
done
mkdir "$parts/joining" 2>/dev/null || exit 0
trap 'rm -rf "$parts/joining"' EXIT
if command -v ffmpeg >/dev/null; then
    # Players like 4:2:0 best, but it needs even sides.
    size=$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 "$folder/000000.png")
    chroma=$((${size%,*} % 2 || ${size#*,} % 2 ? 444 : 420))
    ffmpeg -v error -nostdin -y -framerate "$rate" -i "${folder//%/%%}/%06d.png" -frames:v "$frames" \
        -c:v h264 -crf 16 -b:v 30M -vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt "yuv${chroma}p" \
        "$parts/film.mp4"
    mv "$parts/film.mp4" "$folder.mp4"
fi
rm -r "$parts"
