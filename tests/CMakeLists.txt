find_package(doctest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
set(live_sources ${unit_sources})
list(FILTER live_sources INCLUDE REGEX "/(agent|replay|table|movielens)[^/]*$")
list(REMOVE_ITEM unit_sources ${live_sources})
write_joined_source(live_tests.cpp "${live_sources}" "")
write_joined_source(simulation_tests.cpp "${unit_sources}" "")
add_executable(unit_tests unit/main.cpp support/host_device.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/live_tests.cpp ${CMAKE_CURRENT_BINARY_DIR}/simulation_tests.cpp)
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE PULLARM_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE pullarm_command doctest::doctest rapidcheck)
add_custom_target(test_programs DEPENDS unit_tests example_pullarm all_examples)

# In parts, so that they run side by side.
add_test(NAME unit_slow COMMAND unit_tests --test-suite=slow)
add_test(NAME unit_agents COMMAND unit_tests --source-file=*/agent_* --test-suite-exclude=slow)
add_test(NAME unit COMMAND unit_tests --source-file-exclude=*/agent_* --test-suite-exclude=gpu,slow)
add_test(NAME gpu COMMAND unit_tests --test-suite=gpu)
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
set_tests_properties(unit_slow unit unit_agents PROPERTIES COST 100)

include(examples.cmake)

if(CMAKE_CROSSCOMPILING)
  # An emulated round is a hundred times slower, which makes hours of these.
  set_tests_properties(unit_slow own_policy pi_pull_arm which_policy PROPERTIES DISABLED ON)
else()
  include(processes.cmake)
endif()
if(NOT CMAKE_CROSSCOMPILING AND NOT PULLARM_SANITIZE)
  include(compiler.cmake)
endif()
