#!/usr/bin/env bash
# Chromium, for the tests of the Dagster UI and the pages, and Firefox for the pages' links.
set -euo pipefail
command -v chromium >/dev/null && command -v firefox-esr >/dev/null && exit 0
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium firefox-esr
