#!/usr/bin/env bash
# Makes the bundled English model. Run again, it goes on from the last finished step.
# Usage: scripts/build_bundled.sh WORK_FOLDER [START_MODEL]
# With START_MODEL it keeps that model's vectors, and goes on from its decoder.
# Needs the dev extra, GLOSSATOR_DATA (docs/results.md), and WordNet 3.0 (Debian: wordnet-base).
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$1
corpus=$GLOSSATOR_DATA/corpora/en-wikipedia
wordnet=${WORDNET:-/usr/share/wordnet}
mkdir -p "$work/senses"

if [ $# -gt 1 ]; then
  vectors=$2
  beginning=(--start "$2")
else
  vectors=$work/en-small
  beginning=(--vectors "$vectors" --steps 6300)
  [ -d "$work/en" ] || glossator embed "$corpus" --out "$work/en"
  # Compressed first, because the decoder pins the very numbers that it is trained on.
  [ -d "$vectors" ] || glossator convert "$work/en" --out "$vectors" \
    --words 60000 --dim 240 --side-dim 128 --int8
fi
if [ ! -e "$work/senses/done" ]; then
  python "$here/english_data.py" "$vectors" "$corpus" "$wordnet" \
    "$GLOSSATOR_DATA/dictionaries/wiktionary-en.jsonl.xz" "$work/senses"
  touch "$work/senses/done"
fi
[ -d "$work/decoder" ] || glossator train "$work/senses/train.jsonl" --dev "$work/senses/dev.jsonl" \
  "${beginning[@]}" --config "$here/bundled.toml" --out "$work/decoder" --resume
python "$here/english_model.py" "$work/decoder" "$work/senses" "$wordnet" \
  "$here/../src/glossator/bundled/en"
