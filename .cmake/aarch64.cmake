# Debian's cross compiler and qemu-user. tests/platforms/run unpacks the arm64 libraries.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
get_filename_component(arm64 ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64/packages ABSOLUTE)
set(CMAKE_PREFIX_PATH ${arm64}/usr)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu
  -E LD_LIBRARY_PATH=${arm64}/usr/lib/aarch64-linux-gnu)
