#!/usr/bin/env bash
# Makes the bundled vectors, decoder and ranker. Run again, it goes on from the last finished step.
# Usage: scripts/build_decoder.sh WORK_FOLDER [START_MODEL]
# With START_MODEL it keeps that model's vectors and ranker, and goes on from its decoder.
# Needs the embed and train extras, and the WORK_FOLDER that build_encoder.sh filled.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$1
wordnet=${WORDNET:-/usr/share/wordnet}

if [ $# -gt 1 ]; then
  vectors=$2
  ranker=$2
  beginning=(--start "$2")
else
  vectors=$work/en-small
  ranker=$work/ranker
  beginning=(--vectors "$vectors" --encoder bundled --steps 6300 --set learning_rate=0.0035)
  [ -d "$work/en" ] || glossator embed "$GLOSSATOR_DATA/corpora/en-wikipedia" --out "$work/en"
  # Compressed first, because the decoder pins the very numbers that it is trained on.
  [ -d "$vectors" ] || glossator convert "$work/en" --out "$vectors" \
    --words 60000 --dim 240 --side-dim 128 --int8
fi
if [ ! -e "$work/glosses/ranker.jsonl" ]; then
  python "$here/decoder_data.py" "$vectors" "$wordnet" "$GLOSSATOR_DATA" "$work/data" "$work/glosses"
fi
[ -d "$ranker" ] || glossator train "$work/glosses/ranker.jsonl" --track revdict \
  --vectors "$vectors" --steps 900 --set select=last --out "$ranker" --resume
[ -d "$work/decoder" ] || glossator train "$work/glosses/train.jsonl" --dev "$work/glosses/dev.jsonl" \
  "${beginning[@]}" --config "$here/decoder.toml" --out "$work/decoder" --resume
# Rare words crowd out the common ones' glosses, which this brings back.
[ -d "$work/revised" ] || glossator train "$work/glosses/revision.jsonl" --dev "$work/glosses/dev.jsonl" \
  --start "$work/decoder" --config "$here/decoder.toml" --steps 600 --set learning_rate=0.0015 \
  --out "$work/revised" --resume
python "$here/finish_bundled.py" "$work/revised" "$ranker" "$wordnet" "$work/glosses" "$work/data"
