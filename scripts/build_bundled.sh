#!/usr/bin/env bash
# Makes the bundled English model. Run again, it goes on from the last finished step.
# Usage: scripts/build_bundled.sh WORK_FOLDER
# Needs the dev extra, GLOSSATOR_DATA (docs/results.md), and WordNet 3.0 (Debian: wordnet-base).
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$1
corpus=$GLOSSATOR_DATA/corpora/en-wikipedia
mkdir -p "$work"

[ -d "$work/en" ] || glossator embed "$corpus" --out "$work/en"
# Compressed first, because the decoder pins the very numbers that it is trained on.
[ -d "$work/en-small" ] || glossator convert "$work/en" --out "$work/en-small" \
  --words 60000 --dim 240 --side-dim 128 --int8
if [ ! -d "$work/senses" ]; then
  mkdir -p "$work/senses.draft"
  python "$here/english_dictionary.py" "$work/en-small" "$corpus" "${WORDNET:-/usr/share/wordnet}" \
    "$GLOSSATOR_DATA/dictionaries/wiktionary-en.jsonl.xz" "$work/senses.draft"
  mv "$work/senses.draft" "$work/senses"
fi
[ -d "$work/model" ] || glossator train "$work/senses/train.jsonl" --dev "$work/senses/dev.jsonl" \
  --vectors "$work/en-small" --config "$here/bundled.toml" --out "$work/model" --resume

bundled=$here/../src/glossator/bundled
mkdir -p "$bundled"
rm -rf "$bundled/en"
cp -r "$work/model" "$bundled/en"
