#!/usr/bin/env bash
# Installs the missing Debian packages of these goals, as packages.txt lists them.
set -euo pipefail

wanted=()
while read -r goal packages; do
  if [[ " $* " == *" $goal "* ]]; then read -ra more <<<"$packages" && wanted+=("${more[@]}"); fi
done <"$(dirname "$0")/packages.txt"

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian, so nothing is installed. The build needs the likes of: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing these Debian packages: ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq --yes --no-install-recommends "${missing[@]}"
