# pullarm::builtin, for a checkout and an installed copy alike: every built-in policy, compiled once
# with the flags of the project that asks for it. Nothing is compiled unless something links to it.
if(TARGET pullarm::builtin)
  return()
endif()

add_library(pullarm_builtin STATIC EXCLUDE_FROM_ALL)
add_library(pullarm::builtin ALIAS pullarm_builtin)
target_link_libraries(pullarm_builtin PUBLIC pullarm::pullarm)
target_compile_definitions(pullarm_builtin PUBLIC PULLARM_BUILTIN)

# With PULLARM_BUILTIN, the headers only declare the templates that these sources instantiate.
function(pullarm_add_builtin_source name headers instances)
  list(TRANSFORM headers REPLACE ".+" "#include <pullarm/\\0.hpp>\n")
  string(JOIN "" includes ${headers})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/pullarm_builtin/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "@includes@namespace pullarm {\n@instances@\n}\n" @ONLY)
  target_sources(pullarm_builtin PRIVATE ${source})
endfunction()

set(pullarm_planning "const std::shared_ptr<const AnyArms>&, const RunOptions&")
pullarm_add_builtin_source(models online/model/built_in_models "
template AnyPolicy detail::live_built_in(const BuiltInPolicy&);
template std::vector<CatalogueEntry> detail::built_in_entries();")
foreach(part RANGE 3)
  pullarm_add_builtin_source(engines_${part} simulation/built_in_engines "
template Plan detail::plan_in_part<${part}>(const BuiltInPolicy&, ${pullarm_planning});")
endforeach()
set(pullarm_headers simulation/built_in_engines simulation/schedule/scheduler
  simulation/schedule/coordinated_run statistics/distributions_from_boost)
pullarm_add_builtin_source(shared "${pullarm_headers}" "
template class detail::AlternativeWorld<AnyArms, AnyArms::Variant>;
template Problem detail::bind_arms(Plan&, ${pullarm_planning});
template std::vector<Result> run_plans(std::span<const Plan>, const RunOptions&);
template std::vector<Result> detail::run_coordinated(std::span<const Plan>, const RunOptions&);
template void check_plans(std::span<const Plan>, const RunOptions&);
template std::vector<Pull> trace_plan(const Plan&, const RunOptions&, std::size_t);
template double student_quantile(double, double);
template double student_tail(double, double);
template double beta_quantile(double, double, double);
template double chi_squared_tail(double, double);")
