// What delays, batches and unreported misses cost each policy.
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/simulation/built_in.hpp>

#include "support/experiment.hpp"

using namespace pullarm;

namespace {

io::Table regrets_on(const std::string& arms, std::size_t runs) {
  const std::vector<std::string> policies{"auto", "thompson", "kl-ucb", "epsilon-greedy", "etc"};
  const std::pair<const char*, Delivery> ways[] = {
      {"at once", {}},
      {"delay 100", {.delay = 100}},
      {"delay 1,000", {.delay = 1000}},
      {"delay 5,000", {.delay = 5000}},
      {"geometric delay 1,000", {.delay = Delay::geometric(1000)}},
      {"batch 100", {.batch = 100}},
      {"batch 1,000", {.batch = 1000}},
      {"batch 5,000", {.batch = 5000}},
      {"batch 1,000, outstanding ignored", {.batch = 1000, .ignore_outstanding = true}},
      {"delay 1,000, misses unreported", {.delay = 1000, .unreported = 0}}};
  const Study study = study_of(io::parse_arms(arms), policies);
  io::Table table{{"rewards"}};
  table.columns.insert(table.columns.end(), policies.begin(), policies.end());
  table.columns.emplace_back("largest se");
  for (const auto& [name, delivery] : ways) {
    RunOptions options{.horizon = 20'000, .runs = runs};
    options.set_delivery(delivery);
    io::TableRow& row = table.rows.emplace_back(1, name);
    double se = 0;
    for (const Entry& entry : study.run(options).entries) {
      row.emplace_back(entry.result.regret().mean);
      se = std::max(se, entry.result.regret().se);
    }
    row.emplace_back(se);
  }
  return table;
}

}  // namespace

int main(int argc, char** argv) {
  std::size_t runs = 2000;
  const auto experiment = [&](io::OutputFolder& output) {
    output.show("clicks", "Pseudo-regret on rare clicks",
                regrets_on("bernoulli:0.02,0.015,0.012,0.01,0.01", runs));
    output.show("coins", "Pseudo-regret on coins near a half",
                regrets_on("bernoulli:0.5,0.45,0.43,0.4", runs));
  };
  return example::run(argc, argv, "Policies under late feedback", {{"--runs", "Runs", &runs}},
                      experiment);
}
