# shellcheck shell=bash
# Installing and building, for the other scripts to source. All output goes to standard error.
# scripts/run and scripts/test also have to work with the Bash 3.2 and the BSD tools of macOS.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
readonly root

# In Debian's dependency syntax. Names differ between Debian and Ubuntu, and libheif 1.16 moved its decoders to plugins.
# The first list is what the program opens as it runs, which no tool can read from its binary.
readonly runtime_packages=(
    ca-certificates libssl3 qt6-image-formats-plugins qt6-qpa-plugins
    'libheif1 (<< 1.16) | libheif-plugin-libde265'
    'libheif1 (<< 1.16) | libheif-plugin-dav1d | libheif-plugin-aomdec'
)
# A release that has these has all the rest.
readonly recent_packages=('qt6-base-dev (>= 6.4)' 'libhwy-dev (>= 1.0)')
readonly build_packages=(
    cmake dpkg-dev g++ ninja-build pkg-config
    "${recent_packages[@]}" libgl-dev
    libeigen3-dev libicu-dev libopencv-core-dev libopencv-imgproc-dev libsentencepiece-dev libzip-dev nlohmann-json3-dev
    libdcmtk-dev libexif-dev libgif-dev libheif-dev libjpeg-dev liblcms2-dev libopenjp2-7-dev libtiff-dev zlib1g-dev
    libavformat-dev libcsv-dev libopencv-videoio-dev libswscale-dev
    "${runtime_packages[@]}"
)

# Ubuntu's Chromium is a snap, which the tests cannot use. It has no version here, so there the keyring stands in.
# shellcheck disable=SC2034 # The other scripts use it.
readonly test_packages=('chromium (>= 112) | ubuntu-keyring' 'firefox-esr (>= 121) | ubuntu-keyring' dbus-daemon ffmpeg
    librsvg2-bin poppler-utils)

build_folder=$root/build
# What CMake, CTest and the program are started through: nothing, or a conda-forge environment.
launcher=(env)

# Usage: fail LINE
fail() {
    echo "$1" >&2
    exit 1
}

jobs_at_once() {
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}"
}

# Usage: as_root COMMAND...
as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        sudo "$@"
    fi
}

# Usage: has_packages DEPENDENCY...
has_packages() {
    local wanted stamp
    wanted=$(IFS=,; echo "$*")
    stamp="$root/build/packages/$(cksum <<<"$wanted" | cut -d' ' -f1)"
    if [[ ! $stamp -nt /var/lib/dpkg/status ]]; then
        dpkg-checkbuilddeps -I -d "$wanted" /dev/null 2>/dev/null || return 1
        mkdir -p "${stamp%/*}"
        touch "$stamp"
    fi
}

# Usage: try_packages DEPENDENCY...
# Fails, with the reason in `why_no_apt`, where apt is missing, out of this user's reach or too old.
try_packages() {
    why_no_apt="This system has no apt"
    [[ -f /etc/debian_version ]] && command -v apt-get >/dev/null || return 1
    if has_packages "$@"; then
        return 0
    fi
    echo "Installing the Debian packages that Vitrine needs."
    why_no_apt="apt needs root"
    as_root true 2>/dev/null || return 1
    # One unreachable source should not stop an installation that does not need it.
    as_root apt-get -qq update || true
    why_no_apt="apt offers no Qt 6.4 and Highway 1.0 here"
    apt-get --simulate satisfy "${recent_packages[@]}" &>/dev/null || return 1
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qy -o DPkg::Lock::Timeout=300 --no-install-recommends --no-remove satisfy "$@" || exit
} >&2 </dev/null

# Usage: install_packages DEPENDENCY...
install_packages() {
    if command -v apt-get >/dev/null; then # Elsewhere, the tool that is missing is named as it is started.
        try_packages "$@" || fail "$why_no_apt, and this script needs Debian's packages."
    fi
}

conda_tool() {
    # A shell that is set up for one of these may know it only as a function, and by a variable.
    command -v micromamba || command -v mamba || command -v conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}"
}

# Usage: make_environment FOLDER FILE REASON [PACKAGE...]
# Makes the file's environment in the folder, with the packages added, unless it is there already.
make_environment() {
    local folder=$1 file=$2 reason=$3 tool
    shift 3
    tool=$(conda_tool)
    if [[ -z $tool ]]; then
        fail "$reason: install micromamba or Miniforge, which need no root, and run this again."
    fi
    if ! cmp -s "$file" "$folder/environment.yml"; then
        echo "$reason, so the tools come from conda-forge, into $folder."
        rm -rf "$folder"
        "$tool" env create --yes --prefix "$folder" --file "$file"
        if (($# > 0)); then
            "$tool" install --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
        fi
        cp "$file" "$folder/environment.yml"
    fi
} >&2 </dev/null

# Usage: use_environment REASON [PACKAGE...]
# Makes environment.yml's environment in the build folder, with the packages added, and sets `launcher` to enter it.
use_environment() {
    [[ $(uname -sm) == "Darwin arm64" ]] || set -- "$@" dcmtk
    make_environment "$build_folder/environment" "$root/environment.yml" "$@"
    launcher=("$(conda_tool)" run --prefix "$build_folder/environment")
    if [[ ${launcher[0]##*/} == conda* ]]; then
        launcher+=(--no-capture-output)
    fi
}

# Usage: install_dependencies [DEBIAN_PACKAGE...]
# A build folder keeps to the libraries that it began with.
install_dependencies() {
    if [[ ${VITRINE_CONDA:-} == ON ]]; then
        use_environment "VITRINE_CONDA is ON"
    elif [[ -f $build_folder/environment/environment.yml ]]; then
        use_environment "This build began with environment.yml"
    elif ! try_packages "${build_packages[@]}" "$@" && ! is_configured; then
        use_environment "$why_no_apt"
    fi
}

is_configured() {
    [[ -f $build_folder/build.ninja || -f $build_folder/Makefile ]]
}

# Usage: configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1
    shift
    # As a variable, the generator gives way to the one that an existing folder has.
    CMAKE_GENERATOR=Ninja "${launcher[@]}" cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
} >&2

# Usage: compile TARGET
compile() {
    "${launcher[@]}" cmake --build "$build_folder" --target "$1" --parallel "$(jobs_at_once)" |
        { grep --line-buffered -v '^ninja: no work to do' || true; }
} >&2 </dev/null

# Usage: build TARGET [DEBIAN_PACKAGE...]
build() {
    local target=$1
    shift
    if ! is_configured; then
        echo "The first build takes a few minutes. Later ones compile only what has changed."
    fi
    install_dependencies "$@"
    if [[ -n ${VITRINE_WERROR:-} ]]; then
        configure "$build_folder" "-DVITRINE_WERROR=$VITRINE_WERROR"
    elif ! is_configured; then
        configure "$build_folder"
    fi
    compile "$target"
} >&2 </dev/null

# Usage: run_tests FOLDER [CTEST_ARGUMENT...]
run_tests() {
    "${launcher[@]}" ctest --parallel "$(jobs_at_once)" --output-on-failure --no-tests=error --test-dir "$@"
}
