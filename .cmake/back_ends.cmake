# The optional back ends of our own programs.
option(PULLARM_MPI "Build with MPI if it is installed" ON)
set(PULLARM_CUDA AUTO CACHE STRING "Build with CUDA if nvcc is installed: ON, OFF, or AUTO for where there is a GPU")

if(PULLARM_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()

if(NOT PULLARM_CUDA)
  return()
endif()
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE gpus RESULT_VARIABLE no_gpu ERROR_QUIET)
# Naming the GPUs to build for is asking too.
if(PULLARM_CUDA STREQUAL AUTO AND no_gpu AND NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # With no GPU here to ask, the oldest that nvcc 13 knows; a newer GPU's driver translates it.
    set(CMAKE_CUDA_ARCHITECTURES 75)
    if(NOT no_gpu AND gpus MATCHES "^([0-9]+)\\.([0-9])")
      set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
    if(NOT known MATCHES "compute_${CMAKE_CUDA_ARCHITECTURES}\n")
      message(STATUS "This nvcc cannot build for compute capability ${CMAKE_CUDA_ARCHITECTURES}, "
        "so there is no CUDA back end; CUDAARCHS chooses another")
      unset(CMAKE_CUDA_ARCHITECTURES)
      return()
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} CACHE STRING "The GPUs to build for")
  endif()
  enable_language(CUDA)
  # Earlier versions have no C++20.
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    set(pullarm_has_cuda ON)
    # CMake before 3.25.2 does not know nvcc's flag for C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    target_compile_options(pullarm_own INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  endif()
endif()
