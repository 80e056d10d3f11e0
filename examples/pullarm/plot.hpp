// --plot and the options that go with it.
#pragma once
#include <pullarm/simulation/results/ranking.hpp>

#include "commands.hpp"

namespace pullarm::command {

/// Settles the kind of figure and checks that it can be drawn, before any work is done.
PlotRequest settle_plot(PlotRequest request, std::size_t lines, std::size_t swept_parameters,
                        std::size_t horizons, bool grouped);

/// Draws the figure from made-up results, somewhere else, so that one that cannot be drawn is
/// refused before the work. Each line is a label and its swept parameters.
void rehearse_plot(PlotRequest request,
                   const std::vector<std::pair<std::string, std::vector<Key>>>& lines,
                   const std::vector<std::uint64_t>& horizons);

void draw(const PlotRequest& request, const std::vector<Ranking>& rankings,
          const std::string& title);

}  // namespace pullarm::command
