add_library(pullarm_experiment STATIC support/experiment.cpp)
target_link_libraries(pullarm_experiment PUBLIC pullarm_own PRIVATE CLI11::CLI11)

function(add_example source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} EXCLUDE_FROM_ALL ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
  add_dependencies(examples example_${name})
endfunction()

# Any .cpp file dropped into this folder becomes an example that examples/run knows.
add_custom_target(examples DEPENDS example_pullarm)
file(GLOB sources CONFIGURE_DEPENDS *.cpp manual/*.cpp)
list(FILTER sources EXCLUDE REGEX "/on_ranks.cpp$")
set(calls "")
foreach(source ${sources})
  add_example(${source} pullarm_experiment)
  get_filename_component(name ${source} NAME_WE)
  string(APPEND calls "  if (name == \"${name}\") return call(joined_${name}::main, argc - 1, argv + 1);\n")
endforeach()
if(MPI_CXX_FOUND)
  add_example(manual/on_ranks.cpp pullarm_own MPI::MPI_CXX)
endif()
if(pullarm_has_cuda)
  add_example(manual/on_gpu.cu pullarm_own)
endif()

# For the tests: `all_examples NAME ARGS` runs any of them, and builds in a third of their time.
write_joined_source(all_examples.cpp "${sources}" "
int call(int (*example)(int, char**), int argc, char** argv) { return example(argc, argv); }
int call(void (*example)(), int /*argc*/, char** /*argv*/) { return example(), 0; }
int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : \"\";
${calls}  return 2;
}
")
add_executable(all_examples ${CMAKE_CURRENT_BINARY_DIR}/all_examples.cpp)
target_include_directories(all_examples PRIVATE . manual)
target_link_libraries(all_examples PRIVATE pullarm_experiment)
