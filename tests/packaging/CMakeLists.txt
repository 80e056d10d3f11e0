# Someone else's project. tests/packaging/run copies it out of the checkout and sets ROUTE.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
enable_testing()

if(ROUTE STREQUAL fetch_content)
  include(FetchContent)
  FetchContent_Declare(pullarm GIT_REPOSITORY ${PULLARM_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(pullarm)
elseif(ROUTE STREQUAL subdirectory)
  add_subdirectory(${PULLARM_FROM} pullarm)
elseif(PULLARM_IO)
  find_package(pullarm 0.1 REQUIRED COMPONENTS io)
else()
  find_package(pullarm 0.1 REQUIRED)
endif()

add_executable(first_program first_program.cpp)
target_link_libraries(first_program PRIVATE pullarm::pullarm)
if(PULLARM_IO)
  # Two translation units that include every header between them and in common.
  target_sources(first_program PRIVATE every_header.cpp every_header_again.cpp)
  target_link_libraries(first_program PRIVATE pullarm::io)
endif()
