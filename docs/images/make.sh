#!/bin/sh
# Redraws the pictures in this folder. It needs build/dfx, and ImageMagick for the contact sheet.
set -eu
cd "$(dirname "$0")"
dfx=${DFX:-../../build/dfx}
effects=../../fixtures/effects
cells=$(mktemp -d)
trap 'rm -r "$cells"' EXIT

"$dfx" render $effects/campfire.dfs --ground --size 480x640 -o campfire.png
"$dfx" render $effects/campfire.dfs --ground --size 300x400 --seconds 2 -o campfire.gif

while read -r name options; do
    # shellcheck disable=SC2086
    "$dfx" render "$effects/$name.dfs" --size 320 $options -o "$cells/$name.png"
    set -- "$@" "$cells/$name.png"
done <<END
campfire --ground --zoom 1.15 --target 0,0,75
sparks --ground
explosion --ground --seconds 0.4 --zoom 1.45 --target 0,0,230
rain --ground
debris --ground --seconds 0.6 --zoom 1.25 --target 0,0,110
trail
beam
fireworks
boids
grid_smoke
END
montage "$@" -tile 5x -geometry +2+2 -background black -depth 8 -strip PNG24:gallery.png
