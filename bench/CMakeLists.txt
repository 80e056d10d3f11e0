find_package(benchmark CONFIG REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${bench_sources})
target_link_libraries(benchmarks PRIVATE pullarm_command benchmark::benchmark_main)
set_target_properties(benchmarks PROPERTIES UNITY_BUILD ON
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

add_executable(benchmarks_portable portable/portable_bench.cpp)
target_link_libraries(benchmarks_portable PRIVATE pullarm::pullarm pullarm_warnings benchmark::benchmark_main)
