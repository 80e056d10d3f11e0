#include "plot.hpp"

#include <pullarm/io/figures.hpp>

namespace pullarm::command {

PlotRequest settle_plot(PlotRequest request, std::size_t lines, std::size_t swept_parameters,
                        std::size_t horizons, bool grouped) {
  if (request.path.empty()) return request;
  for_option("--plot", [&] { io::require_figure_path("the figure", request.path); });
  if (request.kind.empty()) {
    request.kind = swept_parameters == 2   ? "heatmap"
                   : swept_parameters == 1 ? "parameter"
                   : grouped               ? "groups"
                                           : "curves";
  }
  const std::string figure = "--plot-kind " + request.kind;
  if (request.kind == "groups" && !grouped)
    throw std::invalid_argument(figure + " needs --group-by");
  if (request.kind == "curves" || request.kind == "distribution" || request.kind == "groups") {
    require_count(figure + ": the number of lines", lines * horizons, 1, io::LinePlot::most_series);
    return request;
  }
  const bool heat_map = request.kind == "heatmap";
  if (swept_parameters != (heat_map ? 2 : 1)) {
    refuse(figure + ": the number of swept parameters", heat_map ? "2" : "1",
           std::to_string(swept_parameters));
  }
  if (heat_map && horizons > 1) refuse(figure + ": --horizon", "a single one", "several");
  return request;
}

void rehearse_plot(PlotRequest request,
                   const std::vector<std::pair<std::string, std::vector<Key>>>& lines,
                   const std::vector<std::uint64_t>& horizons) {
  std::vector<Ranking> rankings;
  for (const std::uint64_t horizon : horizons) {
    Result result({.horizon = horizon, .runs = 2, .expected_rewards = true}, 1);
    result.add({.runs = {0, 1}, .figures = {1, 1, 1, 2, 1, 2, 2, 1, 2, 1}, .pulls = {2}});
    Ranking& ranking = rankings.emplace_back();
    for (const auto& [label, parameters] : lines)
      ranking.entries.push_back({label, parameters, result});
    ranking.groups.push_back({ranking.entries});
  }
  const io::PrivateFolder folder;
  request.path = folder.path() / std::filesystem::path(request.path).filename();
  draw(request, rankings, "");
}

void draw(const PlotRequest& request, const std::vector<Ranking>& rankings,
          const std::string& title) {
  if (request.kind == "heatmap") return io::regret_heat_map(rankings[0], title).save(request.path);
  const io::Band band = request.band == "se"   ? io::Band::se
                        : request.band == "sd" ? io::Band::sd
                                               : io::Band::quantiles;
  io::LinePlot plot;
  for (const Ranking& ranking : rankings) {
    io::LinePlot next = request.kind == "curves" ? io::regret_curves(ranking, title, band)
                        : request.kind == "parameter"
                            ? io::regret_by_parameter(ranking, title, band)
                        : request.kind == "groups" ? io::gain_by_group(ranking, title)
                                                   : io::regret_distribution(ranking, title);
    for (io::Series& line : next.series) {
      if (rankings.size() > 1)
        line.label += fmt::format(", n={}", ranking.entries[0].result.horizon());
    }
    next.series.insert(next.series.begin(), plot.series.begin(), plot.series.end());
    plot = std::move(next);
  }
  // Whether any policy has regret is known only now, when it is too late to refuse.
  const auto any_positive = [&](double io::Point::*coordinate) {
    return std::any_of(plot.series.begin(), plot.series.end(), [&](const io::Series& line) {
      return std::any_of(line.points.begin(), line.points.end(),
                         [&](const io::Point& point) { return point.*coordinate > 0; });
    });
  };
  plot.log_x =
      (plot.log_x || request.log_x) && (request.kind == "parameter" || any_positive(&io::Point::x));
  plot.log_y = (plot.log_y || request.log_y) && any_positive(&io::Point::y);
  plot.save(request.path);
}

}  // namespace pullarm::command
