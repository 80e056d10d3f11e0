# The targets that users link to. They carry include paths and C++20, and no compiler flags.
include(${CMAKE_CURRENT_LIST_DIR}/pullarm-dependencies.cmake)

add_library(pullarm INTERFACE)
add_library(pullarm::pullarm ALIAS pullarm)
target_compile_features(pullarm INTERFACE cxx_std_20)
target_include_directories(pullarm INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pullarm INTERFACE Boost::headers pullarm::xsimd Threads::Threads)

if(PULLARM_IO OR PULLARM_COMMAND OR PULLARM_DEVELOPER)
  include(${CMAKE_CURRENT_LIST_DIR}/pullarm-io.cmake)
endif()
if(PULLARM_CONTEXTUAL OR PULLARM_COMMAND OR PULLARM_DEVELOPER)
  include(${CMAKE_CURRENT_LIST_DIR}/pullarm-contextual.cmake)
endif()
