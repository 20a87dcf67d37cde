#!/usr/bin/env bash
# Runs the simulator's tests again under ASan and UBSan. scripts/test must have run first, since the
# test programs that it compiled are only linked a second time.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
cmake -DCUDALABS_SANITIZE=ON build/test >/dev/null
trap 'cmake -DCUDALABS_SANITIZE=OFF build/test >/dev/null' EXIT
cmake --build build/test --parallel "$(nproc)" >build/test/sanitize.log || {
  cat build/test/sanitize.log
  exit 1
}
ctest --test-dir build/test -R '^simulator\.sanitized\.' --output-on-failure --no-tests=error -j "$(nproc)"
