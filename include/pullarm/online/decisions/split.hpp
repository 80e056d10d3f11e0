// Each arm's share of an agent's next decisions, if no reward came in between.
#pragma once
#include <pullarm/online/decisions/decision_book.hpp>
#include <pullarm/online/model/draw_chances.hpp>

namespace pullarm::detail {

inline constexpr std::uint64_t longest_split = 100'000'000;

/// By id. It plays the decisions on copies, and adds up each one's chances, not its outcome.
inline std::vector<double> split_of(const ModelInterface& original, DecisionBook book,
                                    const Roster& roster, AgentOptions options,
                                    std::uint64_t decisions) {
  require_count("the number of decisions to split", decisions, 1, longest_split);
  const std::unique_ptr<ModelInterface> model = original.clone();
  // A sampler's law stands still, unless each choice counts as a miss.
  constexpr std::uint64_t draws = 200'000;
  const bool stands_still = model->traits().draws && !options.unreported;
  if (stands_still) decisions = std::min(decisions, draws + 100 * roster.size());
  const double each = 1 / static_cast<double>(decisions);
  std::vector<double> shares(roster.ids());
  double spread_evenly = 0;
  for (std::uint64_t made = 0; made < decisions; ++made) {
    options.probability_draws = draws / decisions + (made == 0 ? draws_worth_integrating : 0);
    const ChoiceRequest request{roster, roster.everyone(), options, book.round()};
    const auto [slot, mixture] = model->choose(request);
    const bool finds_chances = mixture.is_a_draw && options.probability_draws > 0;
    const bool exact = finds_chances && model->find_chances(mixture, request);
    if (finds_chances || is_none(mixture.favourite)) {
      const std::uint64_t alike =
          exact && stands_still && !model->explores() ? decisions - made : 1;
      for (std::uint32_t own = 0; own < roster.size(); ++own) {
        shares[roster.id_in(own)] +=
            each * static_cast<double>(alike) * model->chance_of(own, mixture, request);
      }
      made += alike - 1;
    } else {
      shares[roster.id_in(static_cast<std::uint32_t>(mixture.favourite))] +=
          each * (1 - mixture.uniform);
      spread_evenly += each * mixture.uniform;
    }
    book.select(
        *model, roster.id_in(slot),
        model->traits().weights_by_probability ? model->chance_of(slot, mixture, request) : 1);
  }
  for (const std::uint32_t id : roster.state().order)
    shares[id] += spread_evenly / static_cast<double>(roster.size());
  return shares;
}

}  // namespace pullarm::detail
