// Lines with optional bands. They differ in dashes and markers too, so they survive greyscale.
#pragma once
#include <array>
#include <pullarm/io/output/gnuplot.hpp>

namespace pullarm::io {

struct Point {
  double x, y;
  double low = blank, high = blank;  ///< The band.
};

struct Series {
  std::string label;
  std::vector<Point> points{};
};

struct LinePlot {
  std::string title{}, x_label{}, y_label{};
  std::vector<Series> series{};
  bool log_x = false, log_y = false;

  static constexpr std::size_t most_series = 24;

  /// SVG, PNG or PDF, by the extension. A logarithmic axis leaves out what is not positive.
  void save(const std::filesystem::path& path) const {
    require_count("the number of lines in a figure", series.size(), 1, most_series);
    std::string script = fmt::format(
        "set title {}\nset xlabel {}\nset ylabel {}\nset grid lc rgb '#999999'\n"
        "set key below Left reverse samplen 5 height 1 maxcols {}\nset autoscale xfix\nset rmargin "
        "5\n",
        detail::gnuplot_label(title), detail::gnuplot_label(x_label),
        detail::gnuplot_label(y_label), key_columns());
    script += axis_settings('x', log_x, &Point::x) + axis_settings('y', log_y, &Point::y);
    std::vector<std::string> bands;
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < series.size(); ++i) {
      const auto& points = series[i].points;
      if (points.empty()) refuse("each line", "one point or more", "none");
      script += fmt::format("$line{} << END\n{}END\n", i, rows(points));
      const char* colour = colours[i % colours.size()];
      if (points.size() > 1 && !std::isnan(points.back().low)) {
        bands.push_back(fmt::format(
            "$line{} using 1:3:4 with filledcurves fc rgb '{}' fs transparent solid 0.2 noborder "
            "notitle",
            i, colour));
      }
      lines.push_back(fmt::format(
          "$line{} using 1:2 with linespoints lc rgb '{}' lw 1.6 dt {} pt {} ps 0.9 pi {} title {}",
          i, colour, i % 5 + 1, markers[i % markers.size()],
          points.size() < 30 ? 1 : points.size() / 9 + i, detail::gnuplot_label(series[i].label)));
    }
    bands.insert(bands.end(), lines.begin(), lines.end());
    const auto key_rows = static_cast<int>((series.size() + key_columns() - 1) / key_columns());
    detail::run_gnuplot(script + "plot " + join(bands, ", ") + "\n", path, 800,
                        480 + 20 * key_rows);
  }

 private:
  // Okabe and Ito's palette for colour-blind readers, without its yellow.
  static constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#000000",
                                      "#CC79A7", "#E69F00", "#56B4E9"};
  static constexpr std::array markers{7, 4, 9, 2, 12, 5, 6, 10, 1};

  std::size_t key_columns() const {
    std::size_t longest = 0;
    for (const Series& line : series) longest = std::max(longest, line.label.size());
    return std::clamp<std::size_t>(85 / (longest + 10), 1, 4);
  }

  /// gnuplot refuses an axis on which all values are equal, as when no policy has any regret.
  std::string axis_settings(char axis, bool logarithmic, double Point::*coordinate) const {
    std::vector<double> values;
    for (const Series& line : series) {
      for (const Point& point : line.points) {
        if (!logarithmic || point.*coordinate > 0) values.push_back(point.*coordinate);
      }
    }
    if (values.empty()) refuse("a logarithmic axis", "given a positive value", "none");
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    std::string settings = logarithmic ? fmt::format("set logscale {}\n", axis) : "";
    // gnuplot labels only powers of ten, which leaves a short axis nearly bare.
    if (logarithmic && *high < 300 * *low) {
      for (double power = std::pow(10, std::floor(std::log10(*low))); power <= *high;) {
        settings += fmt::format("set {}tics add ({:e}, {:e})\n", axis, 2 * power, 5 * power);
        power *= 10;
      }
    }
    if (*low != *high) return settings;
    const double margin = *low == 0 ? 1 : std::abs(*low) / 2;
    return settings + fmt::format("set {}range [{:e}:{:e}]\n", axis, *low - margin, *high + margin);
  }

  std::string rows(const std::vector<Point>& points) const {
    std::string text;
    for (const auto& [x, y, low, high] : points) {
      text += fmt::format("{} {} {} {}\n", x, y, log_y && low <= 0 ? y : low, high);
    }
    return text;
  }
};

}  // namespace pullarm::io
