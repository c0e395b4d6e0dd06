#!/usr/bin/env bash
# Installs the peers on Debian or Ubuntu. All but the system packages go under target/.
# With ZOCTREE_DATA set, also converts its points/ to target/clouds and its meshes/ to target/meshes.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
target=$here/target

packages=(g++ libopenvdb-dev libnanovdb-dev libembree-dev libtbb-dev libboost-dev liboctomap-dev
    libp4est-dev libopenmpi-dev pkg-config)
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    sudo=()
    [[ $EUID == 0 ]] || sudo=(sudo)
    "${sudo[@]}" apt-get update
    "${sudo[@]}" apt-get install -y "${packages[@]}"
fi

# Debian's nanoflann is older than conda-forge's.
if [[ ! -f ${NANOFLANN_INCLUDE:-$target/tools/include}/nanoflann.hpp ]]; then
    if [[ -n ${NANOFLANN_INCLUDE:-} ]] || ! command -v micromamba >/dev/null; then
        echo "Point NANOFLANN_INCLUDE at nanoflann.hpp's folder, or unset it and install micromamba." >&2
        exit 1
    fi
    micromamba create -y -q -p "$target/tools" -c conda-forge nanoflann
fi

[[ -d $target/venv ]] || python3 -m venv "$target/venv"
"$target/venv/bin/pip" install -q 'vesin~=0.7.0' 'laspy[lazrs]' plyfile numpy scipy trimesh libigl

if [[ -n ${ZOCTREE_DATA:-} ]]; then
    "$target/venv/bin/python" "$here/convert.py" "$ZOCTREE_DATA" "$target"
else
    echo "ZOCTREE_DATA is not set, so no clouds or meshes were converted."
fi
