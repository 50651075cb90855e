#!/bin/sh
# Runs `polytwist solve` in shards with GNU parallel, and merges them.
#
#   examples/parallel.sh FOLDER SHARDS PUZZLE [OPTIONS] [ALG]
#   examples/parallel.sh parts 8 3x3x3 --optimal "R U F2 D' L B2 R' U2 F D2 L' B U' R2"
#   BATCH=scrambles.txt examples/parallel.sh parts 8 fto --time 1
#
# Run it again after a crash: finished shards are kept, and the others are redone.
# To use more machines that share this folder, set PARALLEL="--sshlogin one,two --workdir .".
set -eu
if [ $# -lt 3 ]; then
    sed -n '2,6s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
polytwist=${POLYTWIST:-polytwist}
folder=$1
shards=$2
shift 2
mkdir -p "$folder"

# A shard's file gets its name only when that shard has ended well.
# shellcheck disable=SC2016
shard='file=$1 input=$2; shift 2; [ -s "$file" ] || { "$@" < "$input" > "$file.part" && mv "$file.part" "$file"; }'
seq "$shards" | parallel --quote sh -c "$shard" sh "$folder/{}.json" "${BATCH:-/dev/null}" \
    "$polytwist" solve "$@" --shard "{}/$shards" --threads 1 --memory "${MEMORY:-1024}"
"$polytwist" merge "$folder"/*.json
