// auto against the best of thompson, kl-ucb, imed and moss on each of many problems.
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/simulation/built_in.hpp>

#include "support/experiment.hpp"

using namespace pullarm;

namespace {

struct Case {
  std::string name;
  AnyArms arms;
};

std::vector<Case> standard_cases() {
  std::vector<Case> cases;
  for (const char* text :
       {"bernoulli:0.5,0.47", "bernoulli:0.3,0.29,0.28,0.27,0.26,0.25", "bernoulli:0.2,0.5,0.8",
        "bernoulli:0.95,0.4", "bernoulli:0.001,0.002,0.003,0.004",
        "bernoulli:0.005,0.01,0.015,0.02", "bernoulli:0.01,0.02,0.03,0.04,0.05",
        "random-bernoulli:2", "random-bernoulli:8", "random-bernoulli:32", "random-bernoulli:128",
        "gaussian:1/2,0.6/0.3,0.2/1", "gaussian:1/0.3,0.7/2,0.4/1,0/0.5"}) {
    cases.push_back({text, io::parse_arms(text)});
  }
  return cases;
}

std::vector<Case> other_cases() {
  return {
      {"a rare jackpot against steady arms",
       CategoricalArms({0, 1, 100}, {{0, 1, 0}, {1, 9, 0}, {98, 0, 2}})},
      {"spend, mostly zero",
       CategoricalArms({0, 5, 20, 200}, {{950, 30, 18, 2}, {940, 45, 14, 1}, {960, 15, 21, 4}})},
      {"success rates near 1", BernoulliArms{0.999, 0.995, 0.99, 0.98}},
      {"lognormal:0/1,0.2/1,0/1.3", io::parse_arms("lognormal:0/1,0.2/1,0/1.3")},
      {"student-t:0/1/3,0.3/1/3,0.5/1/3", io::parse_arms("student-t:0/1/3,0.3/1/3,0.5/1/3")}};
}

void compare(io::OutputFolder& output, const std::string& name, const std::vector<Case>& cases,
             std::size_t runs) {
  io::Table table{{"arms", "horizon", "auto", "se", "best other", "its regret", "its se", "ratio"}};
  double log_ratios = 0;
  double worst = 0;
  for (const auto& [label, arms] : cases) {
    Study study = study_of(arms, {"auto", "moss"});
    if (arms.rewards().bounded()) add_built_in(study, {"thompson", "kl-ucb", "imed"});
    for (const std::uint64_t horizon : {1000U, 10'000U, 100'000U}) {
      // Fewer runs where each is dear; many arms also average out more within a run.
      const std::size_t cost = (horizon == 100'000 ? 4 : 1) * (arms.size() > 16 ? 4U : 1U);
      const Ranking ranking = study.run({.horizon = horizon,
                                         .runs = std::max<std::size_t>(2, runs / cost),
                                         .progress = io::terminal_progress(label)});
      const std::vector<Placing> placings = ranking.placings();
      const Placing& other = placings[placings[0].entry->label == "auto" ? 1 : 0];
      const Summary ours = ranking["auto"].regret();
      const double ratio = ours.mean / other.regret.mean;
      table.rows.push_back({label, horizon, ours.mean, ours.se, other.entry->label,
                            other.regret.mean, other.regret.se, ratio});
      log_ratios += std::log(ratio);
      worst = std::max(worst, ratio);
    }
  }
  const double mean_ratio = std::exp(log_ratios / static_cast<double>(table.rows.size()));
  output.show(name, "Pseudo-regret on the " + name + " problems", table);
  output.show(name + "_ratios", "auto's regret over the best other's",
              {{"geometric mean", "worst"}, {{mean_ratio, worst}}});
}

/// A lock-in is a run whose regret passes `limit`, several times the usual.
void add_lock_ins(io::Table& table, const std::string& arms, const Ranking& ranking, double limit) {
  for (const Entry& entry : ranking.entries) {
    const Summary regret = entry.result.regret();
    const auto locked = std::ranges::count_if(regret.values, [&](double x) { return x > limit; });
    table.rows.push_back(
        {arms, entry.label, regret.mean, regret.max(), static_cast<std::uint64_t>(limit),
         100 * static_cast<double>(locked) / static_cast<double>(regret.values.size())});
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::size_t runs = 1024;
  const auto experiment = [&](io::OutputFolder& output) {
    compare(output, "standard", standard_cases(), runs);
    compare(output, "other", other_cases(), runs);
    const Study study =
        study_of(movielens(), {"auto", "qu-ucb-tuned", "qu-wa-aoucb", "moss", "imed"});
    const std::size_t many = std::max<std::size_t>(2, runs * 10'000 / 1024);
    const Ranking ranking = study.run({.horizon = 50'000, .runs = many});
    output.show("movielens", "MovieLens, 50,000 rounds", io::ranked_table(ranking));

    const BernoulliArms coins{0.1, 0.05, 0.05, 0.05, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01};
    io::Table lock_ins{{"arms", "policy", "regret", "worst", "limit", "% of runs above it"}};
    add_lock_ins(lock_ins, "MovieLens", ranking, 3000);
    add_lock_ins(lock_ins, "ten coins",
                 study_of(coins, {"auto", "thompson"}).run({.horizon = 20'000, .runs = many}), 500);
    output.show("lock_ins", "Runs that lock on to a wrong arm", lock_ins);
  };
  return example::run(argc, argv, "auto against the standard policies", {{"--runs", "Runs", &runs}},
                      experiment);
}
