#include <iostream>
#include <pullarm/contextual.hpp>
using namespace pullarm;

struct FadingBonus {
  struct Rule {
    LinearModel model{.ridge = 1};

    template <Number Real>
    Real score(const Prediction<Real>& arm) const {
      return arm.mean + arm.width / math::log(arm.pulls + 2.0);
    }
  };
  static Rule bind(const Problem& /*problem*/) { return {}; }
};

struct Thermostat {
  static std::size_t size() { return 2; }
  static std::size_t features() { return 2; }
  static Rewards rewards() { return {0, 1}; }

  static void visit(std::uint64_t /*t*/, Engine& engine, std::span<double> context,
                    std::span<double> means) {
    context[0] = 2 * engine.uniform() - 1;
    context[1] = 1;
    means[0] = 0.5 + 0.4 * context[0];
    means[1] = 0.5 - 0.4 * context[0];
  }
  static double pay(std::size_t /*arm*/, double mean, Engine& engine) {
    return engine.uniform() < mean ? 1 : 0;
  }
};

int main() {
  Study study{Thermostat{}};
  study.add("mine", FadingBonus{}).add("blind", Auto{});
  const Ranking ranking = study.run({.horizon = 1000});
  std::cout << ranking["mine"].regret().mean << " against " << ranking["blind"].regret().mean
            << '\n';
}
