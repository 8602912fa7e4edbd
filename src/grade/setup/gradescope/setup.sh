#!/usr/bin/env bash
# Written by grade setup.
set -eu
sh "$(dirname "$0")/answerkey/install.sh"
