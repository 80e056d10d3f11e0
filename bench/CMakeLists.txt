find_package(benchmark CONFIG REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${bench_sources})
target_link_libraries(benchmarks PRIVATE pullarm_command benchmark::benchmark_main)
use_precompiled_header(benchmarks)

add_executable(benchmarks_portable portable/portable_bench.cpp)
target_link_libraries(benchmarks_portable PRIVATE pullarm::pullarm pullarm_warnings benchmark::benchmark_main)
