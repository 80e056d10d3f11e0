# Settings for our own programs. None of them reaches a project that uses pullarm.
set(PULLARM_ARCH native CACHE STRING "The -march of our own programs; empty for none")
option(PULLARM_WERROR "Make warnings errors, as CI does" OFF)
option(PULLARM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(PULLARM_SANITIZE)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # These four make a round up to four times slower, and mostly repeat AddressSanitizer's checks.
  add_compile_options(-fno-sanitize=null,object-size,pointer-overflow,vptr)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
  add_compile_definitions(NDEBUG)
endif()

find_package(CLI11 CONFIG REQUIRED)
add_library(pullarm_warnings INTERFACE)
target_compile_options(pullarm_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wpedantic>")
if(PULLARM_WERROR)
  target_compile_options(pullarm_warnings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()

add_library(pullarm_own INTERFACE)
target_link_libraries(pullarm_own INTERFACE pullarm::io pullarm::contextual pullarm_warnings)
if(PULLARM_ARCH)
  target_compile_options(pullarm_own INTERFACE
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-march=${PULLARM_ARCH})
endif()

# Only others' headers are precompiled, so a source that leaves out one of ours still fails, and an
# edit to one of ours rebuilds only what includes it.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(pullarm_precompiled OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(pullarm_precompiled PRIVATE pullarm_own)
target_precompile_headers(pullarm_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)
if(PULLARM_SANITIZE)
  # The default build has checked the includes, so this one can save more.
  target_compile_definitions(pullarm_precompiled PRIVATE PULLARM_BUILTIN)
  target_precompile_headers(pullarm_precompiled PRIVATE
    <pullarm/pullarm.hpp> <pullarm/io/output_folder.hpp> <pullarm/simulation/built_in.hpp>)
endif()

function(use_precompiled_header target)
  target_precompile_headers(${target} REUSE_FROM pullarm_precompiled)
endfunction()
