// Goes through a test's observations in order, as if someone had been watching.
#pragma once
#include <pullarm/io/analysis/test_rows.hpp>
#include <pullarm/statistics/verdict/judge.hpp>

namespace pullarm::io {

struct FirstStop {
  std::uint64_t observations;
  std::size_t winner;
};

/// One arm's difference from the control, as the observations came.
struct Track {
  struct Look {
    double observations, difference;
    Interval interval;
  };
  std::size_t arm;
  std::vector<Look> looks{};
};

struct Timeline {
  std::optional<FirstStop> first_stop{};
  std::vector<Track> tracks{};  ///< Of the few arms likeliest to be best.
};

namespace detail {

/// The rows whose arm is not that of the row before.
inline std::size_t switches_in(const TestRows& test) {
  std::size_t switches = 0;
  for (std::size_t place = 1; place < test.rows.size(); ++place)
    switches += test.rows[place].arm != test.rows[place - 1].arm ? 1 : 0;
  return switches;
}

/// Why the rows cannot be in time order, if they show it.
inline std::optional<std::string_view> sorted_by(const TestRows& test, const Observations& seen) {
  if (test.log->is_timed()) return {};
  if (switches_in(test) < seen.size()) return "arm";
  std::vector<double> last(seen.size());
  double products = 0;
  double squares = 0;
  for (std::size_t place = 0; place < test.rows.size(); ++place) {
    const std::size_t arm = test.rows[place].arm;
    const double deviation = test.seen(place).mean - seen.total(arm).mean;
    products += deviation * std::exchange(last[arm], deviation);
    squares += deviation * deviation;
  }
  const double alike = std::max(0.5, 5 / std::sqrt(static_cast<double>(test.rows.size())));
  if (products > alike * squares) return "reward";
  return {};
}

/// It looks after every observation at first, and then after every 0.02% more.
inline Timeline timeline_of(const TestRows& test, Observations seen, const Periods& periods,
                            const Verdict& last, const VerdictOptions& options, Better better) {
  std::vector<std::size_t> arms(seen.size());
  std::iota(arms.begin(), arms.end(), 0);
  std::erase(arms, last.control);
  std::stable_sort(arms.begin(), arms.end(), [&](std::size_t a, std::size_t b) {
    return last.arms[a].probability_best > last.arms[b].probability_best;
  });
  Timeline timeline;
  for (const std::size_t arm : std::span(arms).first(std::min<std::size_t>(arms.size(), 3)))
    timeline.tracks.push_back({arm});
  const std::size_t rows = test.rows.size();
  for (std::size_t done = 1, next_look = 1; done <= rows; ++done) {
    seen.add(test.rows[done - 1].arm, test.seen(done - 1).mean, periods[done - 1]);
    if (!timeline.first_stop && (done >= next_look || done == rows)) {
      // A look costs as much as the table has cells.
      next_look = done + 1 + done / 5000 + seen.size() * seen.periods() / 16;
      if (const auto winner = pullarm::detail::Judge(seen, options, better).winner())
        timeline.first_stop = {done, *winner};
    }
    // The first few are so wide that they would flatten the rest.
    if (done * 100 / rows == (done - 1) * 100 / rows || done * 100 / rows < 4) continue;
    const pullarm::detail::Judge judge(seen, options, better);
    for (Track& track : timeline.tracks) {
      const Comparison pair = seen.compare(track.arm, last.control);
      const Interval apart = judge.difference(pair);
      if (!pair.is_empty() && apart.high < infinity)
        track.looks.push_back({static_cast<double>(done), pair.difference(), apart});
    }
  }
  return timeline;
}

}  // namespace detail
}  // namespace pullarm::io
