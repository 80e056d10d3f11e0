# Every example, at a small size.

function(add_printing_test name expected)
  add_test(NAME ${name} COMMAND example_${name})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
    FAIL_REGULAR_EXPRESSION "terminate|Sanitizer|runtime error")
endfunction()
add_printing_test(compare_policies "8 +pi-ucb +12[0-9][0-9][0-9] ")
add_printing_test(autotune_sort "Random keys")
# SMPyBandits gives 60.8 +- 0.25 for this problem.
add_printing_test(first_program "^regret (59|60|61|62)\\.")
add_printing_test(first_study "ucb1:scale=1 \\+[1-9]")
add_printing_test(my_arms "^[0-9.]+\n-?[0-9.]+\n$")
add_printing_test(my_policy "\nmy-ucb:scale=0\\.[12]\n")
add_printing_test(policy_strings "^ucb1:scale=0\\.5\n$")
add_printing_test(agent_verdict "^[0-9]+ more\n0\\.[5-9][0-9]* of the next")
add_printing_test(best_arm "^[6-8][0-9][0-9][0-9][.5]* samples, or 0\\.1")
# The gambler's ruin gives 1 / (1 + (0.04 * 0.97 / (0.03 * 0.96))^10), or 4.8%.
add_printing_test(my_stop "^0\\.0[3-6]")
add_printing_test(live_contexts "^0\\.95\n$")
# A blind choice loses 0.2 a round.
add_printing_test(my_contextual "^[0-9][0-9]?\\.[0-9]* against (19|20)[0-9]")
add_printing_test(saved_agent "^1\n$")
# Arm b always pays and arm a never does, so an even split earns a half.
string(REPEAT "a,0\nb,1\nb,1\na,0\n" 500 events)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/log.csv "arm,reward\n${events}")
add_printing_test(replay_log "^0\\.(5|49)[0-9]* against 0\\.9")
# The first 1,000 of 4,000 rounds are blind. The rest can gain 50% at most, which makes 37.5%.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/tests.csv
  "test,views,clicks\nplain,2000,400\nplain,2000,1200\nlone,900,9\n")
add_printing_test(many_tests "more clicks in all\nplain: (2[4-9]|3[0-7])[.0-9]*%\nlone: ")

# Each experiment, and then its test in unit/experiments_test.cpp.
function(add_experiment_test name)
  string(JOIN " " emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
  add_test(NAME ${name} COMMAND bash -c "rm -rf output/${name} && ${emulator} \"$0\" \"\${@:2}\" &&
    ${emulator} \"$1\" --no-skip --test-suite=experiments --test-case=${name}"
    $<TARGET_FILE:example_${name}> $<TARGET_FILE:unit_tests> ${ARGN})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()
add_experiment_test(headline_test)
add_experiment_test(late_feedback --runs 16)
add_experiment_test(own_policy)
# AddressSanitizer makes a scan thirty times slower.
add_experiment_test(pi_pull_arm --runs 2 --longest-scan $<IF:$<BOOL:${PULLARM_SANITIZE}>,500,5000>)
add_experiment_test(pi_regret --runs 32)
add_experiment_test(qu_adversarial --runs 4)
add_experiment_test(qu_arm_counts --runs 16)
add_experiment_test(qu_grid_aoucb --runs 4 --confirm 8)
add_experiment_test(qu_grid_ucb_tuned --runs 4 --confirm 8)
add_experiment_test(qu_lock_ins --runs 16)
add_experiment_test(qu_preliminary)
add_experiment_test(qu_nonstationary --runs 4)
add_experiment_test(qu_span --runs 2)
add_experiment_test(which_policy --runs 4)

if(TARGET example_on_gpu)
  add_test(NAME on_gpu COMMAND example_on_gpu)
  set_tests_properties(on_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "no CUDA device was found")
endif()
