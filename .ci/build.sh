# Sourced by the run scripts: installs what is missing and builds targets, with noise on stderr.
# shellcheck shell=bash
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${PULLARM_PRESET:-developer}
build=$root/build
[[ $preset == developer ]] || build+=/$preset
build=${PULLARM_BUILD_DIR:-$build}

build_packages=(g++ cmake ninja-build libboost-dev libxsimd-dev libeigen3-dev libcsv-dev libfmt-dev zlib1g-dev
  nlohmann-json3-dev libcli11-dev doctest-dev librapidcheck-dev librandom123-dev libbenchmark-dev)
figure_packages=(gnuplot-nox fonts-dejavu-core)
mpi_packages=(libopenmpi-dev openmpi-bin)
packaging_packages=(git pkgconf dpkg-dev file)
sanitize_packages=(clang-14 libclang-rt-14-dev)
# Other versions format and lint differently.
lint_packages=(git clang-format-14 clang-tidy-14 python3-venv)

# Fails if a package is missing and cannot be installed. Without apt it leaves that to the build.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    # Any build of gnuplot will do.
    if [[ $package == gnuplot-nox ]] && command -v gnuplot >/dev/null; then continue; fi
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update >&2 </dev/null &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

configure() {
  install_packages "${build_packages[@]}" "${figure_packages[@]}" || true
  # CI sets these two. A newcomer should not be stopped by a new compiler's new warning, nor wait
  # for kernels that there is no GPU to run.
  local name options=() back_ends
  for name in PULLARM_WERROR PULLARM_CUDA; do
    [[ -n ${!name:-} ]] || continue
    options+=("-D$name=${!name}")
    grep -qs "^$name:[A-Z]*=${!name}$" "$build/CMakeCache.txt" || rm -f "$build/back_ends"
  done
  # Again if MPI, CUDA or a GPU's driver has come or gone since.
  back_ends=$(command -v mpicxx nvcc nvidia-smi || true)
  [[ -f $build/build.ninja && -f $build/back_ends && $(<"$build/back_ends") == "$back_ends" ]] && return
  cmake -S "$root" -B "$build" --preset "$preset" "${options[@]}" >&2 &&
    echo "$back_ends" >"$build/back_ends" && return
  echo "Install your system's equivalents of these Debian packages:" \
    "${build_packages[*]} ${figure_packages[*]}" >&2
  return 1
}

build_targets() {
  configure
  cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@" >&2 </dev/null
}

# Makes $build/NAME a Python environment with the packages of a requirements file.
python_environment() {
  local folder=$build/$1
  cmp -s "$2" "$folder/requirements.txt" && return
  install_packages python3-venv
  /usr/bin/python3 -m venv "$folder" >&2
  "$folder/bin/pip" install --quiet --requirement "$2" >&2
  cp "$2" "$folder/requirements.txt"
}

newest_gcc=$root/build/newest_gcc

# Makes $newest_gcc/g++, which is conda-forge's compiler on this system's headers and libraries.
install_newest_gcc() {
  [[ -x $newest_gcc/g++ ]] && return
  local prefix=$newest_gcc/packages system
  system=$(g++ -print-multiarch)
  micromamba create -y -p "$prefix" -c conda-forge gxx >&2
  printf '#!/bin/sh\nexec "%s" --sysroot=/ -idirafter "%s" -B"%s" -Wl,-rpath-link,"%s" "$@"\n' "$prefix/bin/g++" \
    "/usr/include/$system" "/usr/lib/$system" "/usr/lib/$system" >"$newest_gcc/g++"
  chmod +x "$newest_gcc/g++"
}
