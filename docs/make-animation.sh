#!/usr/bin/env bash
# Films the real window, flown by real keys, into docs/window.gif.
# Needs Debian's xvfb, xauth, xdotool, ffmpeg and gifsicle.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" != --inside ]; then
  cargo build --release
  exec xvfb-run --auto-servernum --server-args '-screen 0 1280x720x24' docs/make-animation.sh --inside
fi

scratch=$(mktemp -d)
"${CARGO_TARGET_DIR:-target}/release/dragline" &
lab=$!
trap 'kill $lab 2>/dev/null; rm -rf "$scratch"' EXIT
xdotool sleep 2 mousemove 900 20 key r

ffmpeg -loglevel error -f x11grab -draw_mouse 0 -framerate 10 -video_size 1280x720 -i "$DISPLAY" \
  -t 20 -codec:v utvideo "$scratch/film.mkv" &
camera=$!
xdotool sleep 0.5 keydown Up sleep 0.7 keydown Left sleep 1.3 key m sleep 1.5 keyup Left keyup Up \
  mousemove 760 250 sleep 0.1 click 1 mousemove 900 20 sleep 2.6 \
  key 9 Next sleep 1 keydown Up sleep 0.6 keyup Up key space sleep 2.6 \
  key Next sleep 0.5 keydown Up sleep 0.6 keydown Right sleep 0.8 keyup Right keyup Up sleep 2.4 \
  key Next Next
wait $camera

ffmpeg -loglevel error -i "$scratch/film.mkv" -filter_complex \
  'scale=800:-1:flags=lanczos,split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none' \
  "$scratch/film.gif"
gifsicle -O3 --lossy=80 --colors 64 "$scratch/film.gif" -o docs/window.gif
test "$(wc -c <docs/window.gif)" -lt 2000000
