#!/usr/bin/env bash
# Kills `tarn bake` at many moments. The old world must stay whole, and the cache must give the right bytes.
set -euo pipefail
tarn=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ulimit -c 0

printf '%s\n' 'ncols 2' 'nrows 2' 'xllcorner 0' 'yllcorner 0' 'cellsize 1000' '60 40' '55 30' >slope.asc
scene() {
    printf '%s\n' 'terrain.file = "slope.asc"' "river = [{points = [[500, 500], [1000, $1], [1500, 1500]]}]"
}
scene 900 >old.toml
scene 1200 >new.toml
"$tarn" bake old.toml -o old.tarn --no-cache >/dev/null
"$tarn" bake new.toml -o new.tarn --no-cache >/dev/null
bake=("$tarn" bake new.toml -o world.tarn --cache cache)

# check COMMAND... runs a bake that is to be killed, with an empty cache, and then one that finishes.
check() {
    rm -rf cache
    cp old.tarn world.tarn
    ("$@" || true) >/dev/null 2>&1
    cmp -s world.tarn old.tarn || cmp world.tarn new.tarn
    "${bake[@]}" >/dev/null
    cmp world.tarn new.tarn
}

# A limit on file size kills in the middle of a write: first of a cache entry, then of the world.
dies_past() {
    (ulimit -f "$1" && exec "${bake[@]}") || touch "died-$1"
}
last_kib=$(($(wc -c <new.tarn) / 1024 - 1))
for kib in 1 "$last_kib"; do
    check dies_past "$kib"
    test -e "died-$kib"
done
for seconds in 0.1 0.2 0.3 0.45; do
    check timeout -s KILL "$seconds" "${bake[@]}"
done
