# Programs that must not compile. Each case names the words that its first error must have.

set(includes "-I$<JOIN:$<TARGET_PROPERTY:example_first_program,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
add_test(NAME must_not_compile COMMAND_EXPAND_LISTS COMMAND bash
  ${CMAKE_CURRENT_SOURCE_DIR}/programs/must_not_compile.sh ${CMAKE_CXX_COMPILER} ${includes})
set_tests_properties(must_not_compile PROPERTIES COST 50)

if(pullarm_has_cuda)
  add_test(NAME unmarked_rule_in_kernel COMMAND_EXPAND_LISTS COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20
    --expt-relaxed-constexpr --ptx -I${PROJECT_SOURCE_DIR}/include -o unmarked_rule.ptx
    ${CMAKE_CURRENT_SOURCE_DIR}/programs/unmarked_rule.cu)
  add_test(NAME agent_beside_kernels COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 --expt-relaxed-constexpr
    --ptx -I${PROJECT_SOURCE_DIR}/include -o agent.ptx ${CMAKE_CURRENT_SOURCE_DIR}/programs/agent_beside_kernels.cu)
  set_tests_properties(unmarked_rule_in_kernel PROPERTIES
    PASS_REGULAR_EXPRESSION "error[^\n]*calling a __host__ function[^\n]*arm_terms")
endif()
