#!/usr/bin/env bash
# Makes the multilingual encoder's tuned layers, in about an hour on two cores.
# Usage: scripts/build_multilingual.sh WORK_FOLDER
# Needs the train extra, and the WORK_FOLDER that build_encoder.sh filled.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$1
data=$work/data

[ -d "$work/multilingual" ] || glossator train-encoder \
  "$data"/{semcor,web,reviews}.conllu "$data"/{meanings,meanings}.data.xml \
  --dev "$data/web-dev.conllu" --dev "$data/meanings-dev.data.xml" --dev "$GLOSSATOR_DATA/wsd/semeval2007.data.xml" \
  --dictionary "${WORDNET:-/usr/share/wordnet}" \
  --base sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 \
  --set epochs=1 --set batch=56 --set warmup=60 --out "$work/multilingual" --resume
python "$here/finish_multilingual.py" "$work/multilingual" "$GLOSSATOR_DATA"
