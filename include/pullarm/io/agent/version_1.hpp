// Reads the state in a version 1 file. There an agent's identity was its seed, and its own sums
// were kept apart from those that it had merged.
#pragma once
#include <pullarm/io/agent/json.hpp>
#include <pullarm/online/model/rows.hpp>

namespace pullarm::io::detail {

class Version1Reader {
 public:
  explicit Version1Reader(const nlohmann::json& json) {
    each_field(state_.options, [&](const char* name, auto& field, auto... if_any) {
      if (sizeof...(if_any) == 0 && std::string_view(name) != "unreported")
        read_member(json.at("options"), name, field);
    });
    state_.roster = decode<pullarm::detail::RosterState>(json);
    read_model(json);
    read_history(json);
    read_choices(json);
    // The extremes were not kept. With no range, intervals are unbounded until new rewards show
    // them.
    const Rewards& range = state_.options.rewards;
    for (std::size_t arm = 0; arm < arms(); ++arm) {
      state_.model.extremes.push_back(range.bounded() ? range.low() : pullarm::detail::no_reward);
      state_.model.extremes.push_back(range.bounded() ? range.high() : -pullarm::detail::no_reward);
    }
  }

  AgentState state() && { return std::move(state_); }

 private:
  std::size_t arms() const { return state_.roster.arms.size(); }
  std::size_t width() const { return state_.model.typical.size(); }

  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("the agent's state is damaged: its sums");
  }

  void read_model(const nlohmann::json& json) {
    auto& model = state_.model;
    each_field(model, [&](const char* name, auto& field, auto... /*if any*/) {
      if (json.at("learner").contains(name)) read_member(json.at("learner"), name, field);
    });
    read_member(json, "shift", model.shift);
    read_member(json.at("lineage"), "steps", model.draws);
    require(width() >= pullarm::detail::moments_an_arm && model.sums.size() == arms() * width());
    for (std::uint32_t id = 0; id < arms(); ++id) {
      const auto tally = decode<std::vector<double>>(json.at("arms").at(id).at("start"));
      if (tally.empty()) continue;
      require(pullarm::detail::moments_an_arm + tally.size() == width());
      model.starts.arms.push_back(id);
      model.starts.values.insert(model.starts.values.end(), pullarm::detail::moments_an_arm, 0);
      model.starts.values.insert(model.starts.values.end(), tally.begin(), tally.end());
    }
  }

  void read_history(const nlohmann::json& json) {
    auto& model = state_.model;
    read_member(json, "forks", state_.history.forks);
    state_.history.has_peers = state_.history.forks > 0 || !json.at("others").empty();
    state_.history.holder = state_.options.seed;
    add_contribution(state_.options.seed, json, model.shift.value_or(0), model.sums);
    for (const auto& [seed, other] : json.at("others").items()) {
      const auto shift = decode<double>(other.at("shift"));
      add_contribution(parse_count("a key", seed), other, shift,
                       decode<std::vector<double>>(other.at("sums")));
      add_rows(model.sums, state_.history.contributions.back().sums, 1,
               shift - model.shift.value_or(0));
    }
    add_rows(model.sums, model.starts);
    model.steps = model.rewards;
  }

  void add_contribution(std::uint64_t seed, const nlohmann::json& json, double shift,
                        const std::vector<double>& sums) {
    require(sums.size() % width() == 0 && sums.size() <= arms() * width());
    const nlohmann::json& lineage = json.at("lineage");
    auto digests = decode<std::vector<std::uint64_t>>(lineage.at("milestones"));
    digests.push_back(decode_count(lineage.at("digest")));
    state_.history.contributions.push_back({seed,
                                            4 * decode_count(lineage.at("steps")),
                                            seed,
                                            decode_count(json.at("forks")),
                                            0,
                                            shift,
                                            pullarm::detail::nonzero_rows(sums, width()),
                                            {},
                                            std::move(digests)});
    state_.model.rewards += decode_count(lineage.at("rewards"));
  }

  void read_choices(const nlohmann::json& json) {
    auto& book = state_.book;
    read_member(json, "round", book.round);
    read_member(json, "ignored", book.ignored);
    book.recent.resize(arms() * pullarm::detail::moments_an_arm);
    for (const nlohmann::json& arm : json.at("arms")) {
      const auto inverse = decode<double>(arm.at("inverse_probabilities"));
      book.selections.push_back(
          {decode_count(arm.at("selections")), inverse, 1 / std::max(inverse, 1.0)});
    }
    for (const auto& [round, open] : json.at("open").items()) {
      state_.decisions.push_back({.agent = state_.options.seed,
                                  .round = parse_count("a key", round),
                                  .probability = decode<double>(open.at("probability")),
                                  .arm = decode<std::uint32_t>(open.at("arm")),
                                  .exact = false});
    }
    std::sort(state_.decisions.begin(), state_.decisions.end(),
              [](const auto& a, const auto& b) { return a.round < b.round; });
    book.most_open = book.silence.decisions = state_.decisions.size();
  }

  AgentState state_{};
};

}  // namespace pullarm::io::detail
