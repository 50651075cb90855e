#!/bin/sh
# One shard of an optimal search for each task of a Slurm job array.
#
#   sbatch --wait --array=1-8 examples/slurm.sh parts 8 3x3x3 --optimal "R U F2 D' L B2 R' U2 F D2 L' B U' R2"
#   polytwist merge parts/*.json
#
# A task that was killed or timed out goes on from its checkpoint: submit the same with --array=5.
# For a batch, name its file: sbatch --export=ALL,BATCH=scrambles.txt ...
#SBATCH --job-name=polytwist
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --requeue
set -eu
folder=$1
shards=$2
shift 2
mkdir -p "$folder"
file=$folder/$SLURM_ARRAY_TASK_ID

# The tasks share tables, and news of a solution, through the cache. A fifth of the memory is left for the rest.
"${POLYTWIST:-polytwist}" solve "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --memory $((${SLURM_MEM_PER_NODE:-2048} * 4 / 5)) \
    --cache-dir "$folder/cache" --checkpoint "$file.checkpoint" < "${BATCH:-/dev/null}" > "$file.part"
mv "$file.part" "$file.json"
