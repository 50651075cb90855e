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

# Finished shards are kept, so they must be of this very job.
job=$({ printf '%s\n' "$shards" "$@"; for word; do [ ! -f "$word" ] || cat "$word"; done; cat "${BATCH:-/dev/null}"; } | cksum)
if [ ! -e "$folder/job" ] && ! ls "$folder"/*.json > /dev/null 2>&1; then
    echo "$job" > "$folder/job"
fi
if [ "$(cat "$folder/job" 2> /dev/null)" != "$job" ]; then
    echo "error: $folder holds the shards of another job; name another folder" >&2
    exit 2
fi

# A shard's file gets its name only when that shard has ended well.
# shellcheck disable=SC2016
shard='file=$1 input=$2; shift 2; [ -s "$file" ] || { "$@" < "$input" > "$file.part" && mv "$file.part" "$file"; }'
seq "$shards" | parallel --quote sh -c "$shard" sh "$folder/{}.json" "${BATCH:-/dev/null}" \
    "$polytwist" solve "$@" --shard "{}/$shards" --threads 1 --memory "${MEMORY:-1024}"
"$polytwist" merge "$folder"/*.json
