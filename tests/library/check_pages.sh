#!/bin/sh
# check_pages.sh DFX PAGES: fails unless PAGES holds exactly the stock library's reference.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$1" list --markdown pages
diff -ru "$2" pages || {
    echo "to bring them up to date: rm -r docs/modules && build/dfx list /Niagara/ --markdown docs/modules"
    exit 1
}
