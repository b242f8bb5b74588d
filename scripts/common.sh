# shellcheck shell=bash
# Installing and building, for the other scripts to source. All output goes to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
readonly root

# In Debian's dependency syntax. Names differ between Debian and Ubuntu, and libheif 1.16 moved its decoders to plugins.
# The first list is what the program opens as it runs, which no tool can read from its binary.
readonly runtime_packages=(
    ca-certificates libssl3 qt6-image-formats-plugins qt6-qpa-plugins 'libqt6svg6 (<< 6.7) | qt6-svg-plugins'
    'libheif1 (<< 1.16) | libheif-plugin-libde265'
    'libheif1 (<< 1.16) | libheif-plugin-dav1d | libheif-plugin-aomdec'
)
readonly build_packages=(
    cmake dpkg-dev g++ ninja-build pkg-config
    qt6-base-dev 'qt6-svg-dev | libqt6svg6-dev' libgl-dev
    libeigen3-dev libhwy-dev libopencv-core-dev libopencv-imgproc-dev libzip-dev nlohmann-json3-dev
    libdcmtk-dev libexif-dev libgif-dev libheif-dev libjpeg-dev liblcms2-dev libopenjp2-7-dev libtiff-dev zlib1g-dev
    "${runtime_packages[@]}"
)

# Usage: install_packages DEPENDENCY...
install_packages() {
    if ! command -v apt-get >/dev/null; then
        return 0 # Elsewhere, CMake names what is missing.
    fi
    local wanted stamp as_root=()
    wanted=$(IFS=,; echo "$*")
    stamp="$root/build/packages/$(cksum <<<"$wanted" | cut -d' ' -f1)"
    if [[ $stamp -nt /var/lib/dpkg/status ]]; then
        return 0
    fi
    if ! dpkg-checkbuilddeps -I -d "$wanted" /dev/null 2>/dev/null; then
        echo "Installing the Debian packages that Vitrine needs."
        if ((EUID != 0)); then
            as_root=(sudo)
        fi
        # One unreachable source should not stop an installation that does not need it.
        "${as_root[@]}" apt-get -qq update || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get -qy -o DPkg::Lock::Timeout=300 --no-install-recommends --no-remove satisfy "$wanted"
    fi
    mkdir -p "${stamp%/*}"
    touch "$stamp"
} >&2 </dev/null

# Usage: configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1
    shift
    # As a variable, the generator gives way to the one that an existing folder has.
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
} >&2

# Usage: build TARGET [PACKAGE...]
build() {
    local target=$1
    shift
    install_packages "${build_packages[@]}" "$@"
    if [[ -n ${VITRINE_WERROR:-} ]]; then
        configure "$root/build" "-DVITRINE_WERROR=$VITRINE_WERROR"
    elif [[ ! -f $root/build/build.ninja && ! -f $root/build/Makefile ]]; then
        configure "$root/build"
    fi
    cmake --build "$root/build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
        sed -u '/^ninja: no work to do/d'
} >&2 </dev/null
