#!/usr/bin/env bash
# Makes the bundled guesser, in about 20 minutes on two cores. It pins the bundled encoder and ranker.
# Usage: scripts/build_guesser.sh WORK_FOLDER
# Needs the train extra, GLOSSATOR_DATA (docs/results.md), and WordNet 3.0.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$1/guesser
wordnet=${WORDNET:-/usr/share/wordnet}

[ -e "$work/inputs.npz" ] || python "$here/guesser_data.py" "$GLOSSATOR_DATA" "$wordnet" "$work"
python "$here/train_guesser.py" "$work" "$here/../src/glossator/bundled/guesser"
python "$here/calibrate_guesser.py" "$GLOSSATOR_DATA" "$wordnet" "$work"
python "$here/train_guesser.py" "$work" "$here/../src/glossator/bundled/guesser" all
python "$here/teach_negations.py" "$wordnet"
