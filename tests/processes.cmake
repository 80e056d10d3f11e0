# Tests that need processes of their own: signals, limits, pipes and ranks. Status 77 is a skip.

function(add_script_test name)
  add_test(NAME ${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()
add_script_test(interruptions)
add_script_test(outputs)
add_script_test(ranks ${MPIEXEC_EXECUTABLE})
if(MPI_CXX_FOUND)
  foreach(program failing_rank mpi_lifetime)
    add_executable(${program} programs/${program}.cpp)
    target_link_libraries(${program} PRIVATE pullarm_own pullarm::builtin MPI::MPI_CXX)
  endforeach()
  add_dependencies(test_programs failing_rank mpi_lifetime)
endif()

# AddressSanitizer cannot run under ulimit -v, beside another sanitizer or another allocator.
if(PULLARM_SANITIZE)
  return()
endif()
add_script_test(limits)
if(pullarm_has_cuda)
  add_script_test(old_gpu)
endif()
add_script_test(manual ${MPIEXEC_EXECUTABLE})

add_executable(agent_threads programs/agent_threads.cpp)
target_link_libraries(agent_threads PRIVATE pullarm_own -fsanitize=thread)
target_compile_options(agent_threads PRIVATE -fsanitize=thread -O1 -g1)
# Older sanitizer runtimes cannot start under a newer kernel's address randomisation.
add_test(NAME agent_threads COMMAND bash -c "if setarch -R true; then setarch -R $0; else $0; fi"
  $<TARGET_FILE:agent_threads>)

foreach(program allocations scalar_condition)
  add_executable(${program} programs/${program}.cpp)
  target_link_libraries(${program} PRIVATE pullarm_own)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
add_dependencies(test_programs agent_threads allocations scalar_condition)
