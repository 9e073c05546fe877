# shellcheck shell=bash
# What scripts/run, scripts/test and scripts/lint share. All messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/build/venv

say() { echo "cladist: $*" >&2; }

is_present() {
    case $1 in
    command) command -v "$2" ;;
    header) echo "#if !__has_include(<$2>)
#error
#endif" | cc -E - ;;
    library) echo 'int main(void) { return 0; }' | cc -x c - -o /dev/null "-l$2" ;;
    mpi) echo "#include <$2>" | mpicc -E -x c - ;;
    module) python3 -c "import $2" ;;
    file) test -e "$2" ;;
    esac >/dev/null 2>&1
}

# missing_packages GROUP...
missing_packages() {
    local package group kind probe
    grep -v '^#' "$root/scripts/packages.txt" | while read -r package group kind probe; do
        if [[ " $* " == *" $group "* ]] && ! is_present "$kind" "$probe"; then
            echo "$package"
        fi
    done
}

# install_packages GROUP...
install_packages() {
    local missing as_root=()
    missing=$(missing_packages "$@" | tr '\n' ' ')
    [[ -n $missing ]] || return 0
    if ! is_present command apt-get; then
        say "install your system's equivalents of these Debian packages, then try again: $missing"
        exit 1
    fi
    if [[ $(id -u) != 0 ]]; then
        if ! is_present command sudo; then
            say "have an administrator run: apt-get install $missing"
            exit 1
        fi
        as_root=(sudo)
    fi
    say "installing $missing"
    # One unreachable source should not stop the others from serving.
    "${as_root[@]}" apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends $missing >&2 </dev/null
}

install_python_tools() (
    local wanted=$root/scripts/requirements.txt
    mkdir -p "$root/build"
    exec 9>"$venv.lock"
    flock 9
    cmp -s "$wanted" "$venv/requirements.txt" && return 0
    say "installing $(tr '\n' ' ' <"$wanted")into $venv"
    python3 -m venv "$venv" >&2
    "$venv/bin/pip" install -q --disable-pip-version-check -r "$wanted" >&2
    cp "$wanted" "$venv/requirements.txt"
)

# Installs the Python package into that environment. Edits to its Python files apply at once. The
# generator is named, or installing Ninja later would spoil the build folder.
install_package() {
    CMAKE_GENERATOR="Unix Makefiles" "$venv/bin/pip" install -q --disable-pip-version-check \
        --no-build-isolation --no-deps --config-settings build-dir=build/wheel --editable "$root" >&2
}

# build FOLDER [CMAKE OPTION...]; the log shows only if it fails.
build() {
    local folder=$1
    shift
    mkdir -p "$folder"
    [[ -e $folder/CMakeCache.txt ]] || say "building in $folder"
    (
        flock 9
        if ! { cmake -S "$root" -B "$folder" "$@" &&
            cmake --build "$folder" --parallel "$(nproc)"; } >"$folder/build.log" 2>&1; then
            cat "$folder/build.log" >&2
            exit 1
        fi
    ) 9>"$folder/build.lock"
}

# Containers often hold NVIDIA's OpenCL library without the file that registers it.
register_nvidia() {
    local library=libnvidia-opencl.so.1 vendors=$root/build/vendors
    [[ -z ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || return 0
    grep -qs nvidia /etc/OpenCL/vendors/*.icd && return 0
    [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *"$library"* ]] || return 0
    mkdir -p "$vendors"
    cp /etc/OpenCL/vendors/*.icd "$vendors"
    echo "$library" >"$vendors/nvidia.icd"
    export OCL_ICD_VENDORS=$vendors
}
