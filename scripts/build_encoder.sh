#!/usr/bin/env bash
# Makes the bundled sense encoder, in about two hours on two cores. Run again, it resumes.
# Usage: scripts/build_encoder.sh WORK_FOLDER [START_ENCODER]
# With START_ENCODER it goes on from that one, and otherwise from the base model.
# Needs the train extra, GLOSSATOR_DATA (docs/results.md), and WordNet 3.0.
# Run build_decoder.sh and build_guesser.sh afterwards, since those models pin the encoder.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$1
data=$work/data
wordnet=${WORDNET:-/usr/share/wordnet}

if [ $# -gt 1 ]; then
  beginning=(--start "$2" --set epochs=1 --set learning_rate=0.00015)
else
  beginning=(--base sentence-transformers/all-MiniLM-L6-v2 --set epochs=2)
fi
[ -e "$data/swapped.gold.key.txt" ] ||
  python "$here/encoder_data.py" "$GLOSSATOR_DATA" "$wordnet" "$data"
# A file that is named twice is read twice.
[ -d "$work/encoder" ] || glossator train-encoder \
  "$data"/{semcor,web,reviews}.conllu "$wordnet" "$data/wiktionary.jsonl" \
  "$data"/{meanings,meanings,cued,swapped}.data.xml \
  --dev "$data/semcor-dev.conllu" --dev "$data/web-dev.conllu" --dev "$data/reviews-dev.conllu" \
  --dev "$data/meanings-dev.data.xml" --dev "$GLOSSATOR_DATA/wsd/semeval2007.data.xml" \
  --dictionary "$wordnet" --dictionary "$data/phrases" "${beginning[@]}" \
  --set batch=64 --set warmup=60 --out "$work/encoder" --resume
python "$here/calibrate_encoder.py" "$work/encoder" "$data" "$wordnet" \
  "$GLOSSATOR_DATA/dictionaries/wiktionary-en.jsonl.xz"
rm -rf "$here/../src/glossator/bundled/encoder"
cp -r "$work/encoder" "$here/../src/glossator/bundled/encoder"
