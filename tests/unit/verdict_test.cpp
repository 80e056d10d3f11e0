// Verdicts: their figures against SciPy's, and their error rates by simulation.
#include <boost/random/binomial_distribution.hpp>
#include <pullarm/random/engine.hpp>
#include <pullarm/random/normal.hpp>
#include <pullarm/statistics/verdict/verdict_of.hpp>
#include <random>

#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

constexpr Scale unit{{0, 1}};

SampleMoments coin(double clicks, double views) {
  return {views, clicks / views, clicks / views * (1 - clicks / views)};
}

Observations observed(const std::vector<SampleMoments>& arms, const Scale& scale) {
  Observations seen(arms.size(), scale);
  for (std::size_t arm = 0; arm < arms.size(); ++arm) seen.add(arm, arms[arm]);
  return seen;
}

enum class Kind : std::uint8_t { coins, ratings, normal, revenue };
enum class Split : std::uint8_t { even, thompson, spiteful };

/// A test that is looked at 100 times.
struct Trial {
  Kind kind;
  double level;  ///< A coin's rate.
  std::size_t arms;
  double gap;  ///< The first arm's lead, in standard errors of one arm at the end.
  Split split;
  bool drifts;

  double each() const { return kind == Kind::coins ? std::ceil(1 / level) : 20; }
  double sd() const { return kind == Kind::coins ? std::sqrt(level * (1 - level)) : 1; }
  double lead(std::size_t arm) const { return arm > 0 ? 0 : gap * sd() / std::sqrt(100 * each()); }

  /// Adds so many rewards whose mean is raised by `lift`.
  void draw(Observations& seen, std::size_t arm, double count, double lift, std::size_t period,
            std::mt19937_64& random) const {
    const auto binomial = [&](double trials, double chance) {
      return static_cast<double>(boost::random::binomial_distribution<std::int64_t>(
          static_cast<std::int64_t>(trials), chance)(random));
    };
    Engine engine(random());
    if (kind == Kind::coins)
      return seen.add(arm, coin(binomial(count, level + lift), count), period);
    SampleMoments batch;
    for (; batch.count < count;) {
      const double reward = kind == Kind::ratings  ? 1 + binomial(4, 0.7 + lift / 4)
                            : kind == Kind::normal ? lift + normal_quantile(engine.uniform())
                            : engine.uniform() < 0.1 + lift / 10
                                ? 10 * std::exp(normal_quantile(engine.uniform()) - 0.5)
                                : 0;
      batch = pooled(batch, {1, reward, 0});
      if (kind == Kind::revenue) seen.note_extremes({reward, reward});
    }
    seen.add(arm, batch, period);
  }

  std::vector<double> counts(const Observations& seen, std::size_t look,
                             std::mt19937_64& random) const {
    std::vector<double> all(arms, split == Split::even || look == 0 ? each() : 0);
    if (all[0] > 0) return all;
    const double batch = each() * static_cast<double>(arms);
    if (split == Split::spiteful) {
      // It samples one arm until that is lucky, and then the other until that is not.
      const SampleMoments first = seen.total(1);
      const bool lucky = first.mean > level + 1.5 * sd() / std::sqrt(first.count);
      all[lucky ? 0 : 1] = batch;
      return all;
    }
    Engine engine(random());
    for (int part = 0; part < 20; ++part) {
      std::vector<double> draws(arms);
      for (std::size_t arm = 0; arm < arms; ++arm) {
        const auto [count, mean, variance] = seen.total(arm);
        draws[arm] = mean + normal_quantile(engine.uniform()) *
                                std::sqrt((variance + sd() * sd() * each() / count) / count);
      }
      all[static_cast<std::size_t>(std::max_element(draws.begin(), draws.end()) - draws.begin())] +=
          std::ceil(batch / 20);
    }
    return all;
  }

  /// Whether at any look a wrong arm won, or an interval from the leader missed its difference.
  bool errs(std::mt19937_64& random) const {
    Observations seen(arms, kind == Kind::coins     ? unit
                            : kind == Kind::ratings ? Scale{{1, 5}}
                                                    : Scale{});
    for (std::size_t look = 0; look < 100; ++look) {
      const double tide = drifts ? (kind == Kind::coins ? level : 0.5) * 0.6 *
                                       std::sin(static_cast<double>(look) / 9)
                                 : 0;
      const std::vector<double> next = counts(seen, look, random);
      for (std::size_t arm = 0; arm < arms; ++arm) {
        if (next[arm] > 0) draw(seen, arm, next[arm], tide + lead(arm), drifts ? look : 0, random);
      }
      const detail::Judge judge(seen, {}, Better::higher);
      if (const auto winner = judge.winner(); winner && (gap == 0 || winner != 0)) return true;
      const std::size_t leader = judge.leader();
      for (std::size_t arm = 0; arm < arms; ++arm) {
        const double truth = lead(leader) - lead(arm);
        if (judge.beats(seen.compare(leader, arm), -truth) ||
            judge.beats(seen.compare(arm, leader), truth))
          return true;
      }
    }
    return false;
  }
};

}  // namespace

TEST_CASE("p-values and chances of being best are SciPy's") {
  // chi2_contingency without correction, and quad over Beta(1 + clicks, 1 + misses).
  const Verdict coins =
      verdict_of(observed({coin(150, 3052), coin(122, 3033), coin(131, 2990), coin(1, 200)}, unit));
  const double p_values[] = {1, 0.09211669943225329, 0.32479551496605413, 0.004047282067035715};
  const double chances[] = {0.814177757767358, 0.0307265748159696, 0.15461772771699703,
                            0.0004779396992761982};
  for (std::size_t arm = 0; arm < 4; ++arm) {
    CHECK(coins.arms[arm].p_value == doctest::Approx(p_values[arm]).epsilon(1e-10));
    CHECK(std::abs(coins.arms[arm].probability_best - chances[arm]) < 1e-5);
  }
  // ttest_ind_from_stats with unequal variances, and quad over normal means.
  const auto summary = [](double n, double mean, double sd) {
    return SampleMoments{n, mean, sd * sd * (n - 1) / n};
  };
  const Verdict means = verdict_of(
      observed({summary(400, 10.3, 2), summary(250, 10, 3.5), summary(900, 10.2, 1)}, {}));
  CHECK(means.arms[1].p_value == doctest::Approx(0.21762464247492208).epsilon(1e-10));
  CHECK(means.arms[2].p_value == doctest::Approx(0.34324943985432854).epsilon(1e-10));
  CHECK(std::abs(means.arms[0].probability_best - 0.7616753008100593) < 5e-4);
  CHECK(std::abs(means.arms[1].probability_best - 0.09563832755213214) < 5e-4);
}

TEST_CASE("by period, the difference and its p-value are Mantel and Haenszel's") {
  Observations seen(2, unit);
  const SampleMoments days[][2] = {{coin(30, 1000), coin(45, 1000)},
                                   {coin(170, 9000), coin(28, 1000)},
                                   {coin(5, 100), coin(40, 500)}};
  for (const std::size_t day : {2U, 0U, 1U}) {
    for (std::size_t arm = 0; arm < 2; ++arm) seen.add(arm, days[day][arm], day);
  }
  const ArmVerdict second = verdict_of(seen, {.control = 0}).arms[1];
  CHECK(second.difference == doctest::Approx(0.012269662921348314).epsilon(1e-10));
  CHECK(second.p_value == doctest::Approx(0.00463328937034226).epsilon(1e-10));
}

TEST_CASE("the interval for a difference is at most 2.3 times as wide as one look's") {
  for (const double count : {1e3, 1e4, 1e5, 1e6}) {
    const std::pair<SampleMoments, Scale> kinds[] = {{coin(count / 2, count), unit},
                                                     {coin(count / 100, count), unit},
                                                     {{count, 3.6, 1.2}, {{1, 5}}},
                                                     {{count, 0, 1}, {}}};
    for (const auto& [own, scale] : kinds) {
      for (const double more : {1, 4}) {
        const ArmVerdict arm =
            verdict_of(observed({own, {more * count, own.mean, own.variance}}, scale),
                       {.control = 0})
                .arms[1];
        const double one_look = 2 * 1.959964 * std::sqrt(own.variance / count * (1 + 1 / more));
        const double mean = own.mean;
        INFO(count, " of mean ", mean, " against ", more, " times as many");
        CHECK((arm.difference_high - arm.difference_low) / one_look < 2.3);
      }
    }
  }
}

TEST_CASE("a winner takes the traffic, a tolerance ends a tie, and the forecast comes true") {
  const auto verdict = [](double views, double second, double tolerance = 0) {
    return verdict_of(observed({coin(0.05 * views, views), coin(second * views, views),
                                coin(0.01 * views, views)},
                               unit),
                      {.tolerance = tolerance});
  };
  const Verdict early = verdict(2000, 0.045);
  CHECK_FALSE(early.winner);
  CHECK(early.arms[2].status == Status::out);
  CHECK(early.arms[2].share == 0);
  CHECK(early.arms[0].share > 0.5);
  CHECK(early.arms[0].share < 0.8);
  CHECK(verdict(2000 + 0.52 * early.more_needed, 0.045).arms[0].share == 1);
  CHECK_FALSE(verdict(2000 + 0.47 * early.more_needed, 0.045).winner);
  CHECK(verdict(1e6, 0.05).more_needed == infinity);
  CHECK(verdict(1e6, 0.05, 0.002).winner == 0);
}

TEST_CASE("a few values with no range give no interval and no winner, whatever the tolerance") {
  Observations seen(2);
  for (int i = 0; i < 500; ++i) seen.add(0, i == 7 ? 40 : 0), seen.add(1, 0.0);
  const Verdict verdict = verdict_of(seen, {.tolerance = 1});
  CHECK_FALSE(verdict.winner);
  CHECK(verdict.arms[1].difference_high == infinity);
  CHECK(std::isnan(verdict.more_needed));
  CHECK_REFUSED(Observations(2, unit).add(0, 1.5), "a reward");
  CHECK_REFUSED(verdict_of(seen, {.control = 2}), "control");
}

TEST_CASE("property: a verdict agrees with its own intervals, and costs mirror rewards") {
  check_property(300, [] {
    std::vector<SampleMoments> arms(*rc::gen::inRange<std::size_t>(1, 7));
    std::vector<SampleMoments> mirrored;
    for (SampleMoments& arm : arms) {
      const int views = *rc::gen::element(0, 1, 30, 1001, 100'003);
      if (views > 0) arm = coin(*rc::gen::inRange(0, views + 1), views);
      mirrored.push_back({arm.count, 1 - arm.mean, arm.variance});
    }
    const Verdict verdict = verdict_of(observed(arms, unit));
    const Verdict costs = verdict_of(observed(mirrored, unit), {}, Better::lower);
    double shares = 0;
    double chances = 0;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      const ArmVerdict& own = verdict.arms[arm];
      shares += own.share;
      chances += own.probability_best;
      RC_ASSERT(own.status == costs.arms[arm].status);
      RC_ASSERT(std::abs(own.share - costs.arms[arm].share) < 1e-4);
      RC_ASSERT(!(own.low > own.mean || own.high < own.mean ||
                  own.difference_low > own.difference || own.difference_high < own.difference));
      if (own.difference_high < 0) RC_ASSERT(own.status == Status::out);
      if (verdict.winner && arm != verdict.winner) RC_ASSERT(own.difference_high < 0);
    }
    RC_ASSERT(std::abs(shares - 1) < 1e-9 && std::abs(chances - 1) < 1e-9);
  });
}

TEST_SUITE("slow") {
  TEST_CASE("over 100 looks a verdict errs in at most 5% of tests, however they are split") {
    std::mt19937_64 random(1);
    const std::pair<Kind, double> kinds[] = {{Kind::coins, 0.001}, {Kind::coins, 0.03},
                                             {Kind::coins, 0.5},   {Kind::ratings, 3.8},
                                             {Kind::normal, 0},    {Kind::revenue, 1}};
    for (const auto& [kind, level] : kinds) {
      for (const std::size_t arms : {2U, 5U, 100U}) {
        for (const Split split : {Split::even, Split::thompson, Split::spiteful}) {
          for (const auto& [gap, drifts] : {std::pair{0.0, false}, {1.0, false}, {0.0, true}}) {
            if (split == Split::spiteful && (arms > 2 || drifts)) continue;
            const Trial trial{kind, level, arms, gap, split, drifts};
            const std::size_t runs = arms == 2 ? 400 : arms == 5 ? 100 : 4;
            double errors = 0;
            for (std::size_t run = 0; run < runs; ++run) errors += trial.errs(random) ? 1 : 0;
            INFO("kind ", trial.kind, " at ", trial.level, ", ", arms, " arms, split ", split,
                 ", gap ", trial.gap, ", drift ", trial.drifts);
            const double stated = 0.05 * static_cast<double>(runs);
            CHECK(errors <= stated + 3 * std::sqrt(stated));
          }
        }
      }
    }
  }
}
