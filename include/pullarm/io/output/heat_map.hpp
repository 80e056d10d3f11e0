// A grid of coloured cells, each with its value written in it where there is room.
#pragma once
#include <pullarm/core/limits.hpp>
#include <pullarm/io/output/gnuplot.hpp>

namespace pullarm::io {

struct HeatMap {
  struct Square {
    std::size_t column, row;
    double value;
    bool marked = false;  ///< Gets a star.
  };

  std::string title{}, x_label{}, y_label{}, value_label{};
  std::vector<std::string> columns{}, rows{};
  std::vector<Square> squares{};

  /// SVG, PNG or PDF, by the extension.
  void save(const std::filesystem::path& path) const {
    require_count("the number of squares in a heat map", squares.size(), 1, limits::cells);
    const auto [least, most] =
        std::minmax_element(squares.begin(), squares.end(),
                            [](const Square& a, const Square& b) { return a.value < b.value; });
    const double low = least->value;
    const double high = most->value > low ? most->value : low + 1;
    // The palette's lightness falls steadily, so it reads in greyscale.
    std::string script = fmt::format(
        "set title {}\nset xlabel {}\nset ylabel {}\nset cblabel {}\nset xtics scale 0 ({})\n"
        "set ytics scale 0 ({})\nset xrange [-0.5:{}]\nset yrange [-0.5:{}]\n"
        "set cbrange [{:e}:{:e}]\nunset key\nset rmargin at screen 0.85\n"
        "set palette defined (0 '#fde725', 1 '#5ec962', 2 '#21918c', 3 '#3b528b', 4 '#440154')\n",
        detail::gnuplot_label(title), detail::gnuplot_label(x_label),
        detail::gnuplot_label(y_label), detail::gnuplot_label(value_label), ticks(columns),
        ticks(rows), static_cast<double>(columns.size()) - 0.5,
        static_cast<double>(rows.size()) - 0.5, low, high);
    std::string data;
    const bool roomy = columns.size() <= 14 && rows.size() <= 25;
    for (const auto& [column, row, value, marked] : squares) {
      data += fmt::format("{} {} {}\n", column, row, value);
      const std::string text = (roomy ? fmt::format("{:.2f}", value) : "") + (marked ? "*" : "");
      if (text.empty()) continue;
      script += fmt::format("set label '{}' at {},{} center front tc rgb '{}'\n", text, column, row,
                            value - low < (high - low) / 2 ? "black" : "white");
    }
    script += "$squares << END\n" + data +
              "END\nplot $squares using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder lc "
              "palette\n";
    detail::run_gnuplot(script, path, 800, 560);
  }

 private:
  static std::string ticks(const std::vector<std::string>& labels) {
    std::vector<std::string> ticks;
    for (std::size_t i = 0; i < labels.size(); i += 1 + labels.size() / 17)
      ticks.push_back(fmt::format("{} {}", detail::gnuplot_tick(labels[i]), i));
    return join(ticks, ", ");
  }
};

}  // namespace pullarm::io
