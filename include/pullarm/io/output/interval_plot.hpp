// A labelled row for each estimate, with its interval as a bar.
#pragma once
#include <pullarm/io/output/gnuplot.hpp>

namespace pullarm::io {

struct IntervalPlot {
  struct Row {
    std::string label;
    double value, low, high;
  };

  std::string title{}, x_label{};
  std::vector<Row> rows{};

  static constexpr std::size_t most_rows = 40;

  /// SVG, PNG or PDF, by the extension. A bar with no end runs to the edge, and a row with no value
  /// has only its label.
  void save(const std::filesystem::path& path) const {
    require_count("the number of intervals in a figure", rows.size(), 1, most_rows);
    const auto [left, right] = edges();
    std::vector<std::string> ticks;
    std::string data;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto& [label, value, low, high] = rows[i];
      ticks.push_back(fmt::format("{} {}", detail::gnuplot_tick(shortened(label, 60)), i));
      if (!std::isfinite(value)) continue;
      data += fmt::format("{} {} {} {}\n", value, i, low > left ? low : left,
                          high < right ? high : right);
    }
    if (data.empty()) refuse("a figure of intervals", "given an estimate", "none");
    const std::string script = fmt::format(
        "set label {} at screen 0.5, graph 1 center offset 0,1.5\nset tmargin 3\nset xlabel {}\n"
        "set ytics scale 0 ({})\nset xrange [{:e}:{:e}]\nset yrange [{}:-0.5]\nset rmargin 4\n"
        "set grid xtics lc rgb '#999999'\nunset key\n$rows << END\n{}END\n"
        "plot $rows using 1:2:3:4 with xerrorbars lc rgb '#0072B2' lw 1.6 pt 7 ps 0.9\n",
        detail::gnuplot_label(title), detail::gnuplot_label(x_label), join(ticks, ", "), left,
        right, static_cast<double>(rows.size()) - 0.5, data);
    detail::run_gnuplot(script, path, 1000, 130 + 28 * static_cast<int>(rows.size()));
  }

 private:
  std::pair<double, double> edges() const {
    double least = infinity;
    double most = -infinity;
    for (const Row& row : rows) {
      for (const double x : {row.value, row.low, row.high}) {
        if (!std::isfinite(x)) continue;
        least = std::min(least, x);
        most = std::max(most, x);
      }
    }
    // gnuplot refuses an axis with no length.
    const double margin = most > least ? (most - least) / 20 : 1 + std::abs(most) / 2;
    return {least - margin, most + margin};
  }
};

}  // namespace pullarm::io
