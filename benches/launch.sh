#!/usr/bin/env bash
# The time from launching the editor to its first frame, five times. It needs X11 and xdotool.
#     benches/launch.sh target/release/feelbench
set -euo pipefail
data=$(mktemp -d)
trap 'rm -r "$data"' EXIT
for _ in 1 2 3 4 5; do
    start_ns=$(date +%s%N)
    XDG_DATA_HOME=$data "$1" &
    # The window is shown once its first frame has been drawn.
    until xdotool search --onlyvisible --pid $! >/dev/null; do
        kill -0 $!
        sleep 0.005
    done
    echo "$(( ($(date +%s%N) - start_ns) / 1000000 )) ms"
    kill $!
    wait $! || true
done
