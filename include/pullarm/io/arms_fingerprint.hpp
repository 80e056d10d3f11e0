// Lines of text that tell one set of loaded arms from another, for checkpoints and ranks to
// compare.
#pragma once
#include <pullarm/io/files/record_file.hpp>
#include <pullarm/io/load_arms.hpp>

namespace pullarm::io {

/// Data is known by a checksum of its values, so its file may be moved or saved another way.
/// Checkpoints store this text.
inline std::string arms_fingerprint(std::string_view text, const TableOptions& options,
                                    const LoadedArms& loaded) {
  boost::crc_32_type crc;
  const auto add = [&](std::string_view bytes) { crc.process_bytes(bytes.data(), bytes.size()); };
  const auto* matrix = std::get_if<RewardMatrix>(&loaded.arms.alternatives());
  if (loaded.counts) {
    for (const std::vector<Outcome>& outcomes : loaded.counts->arms) {
      add(detail::bytes_of(outcomes.data(), outcomes.size()));
      add("\n");
    }
  }
  for (std::size_t arm = 0; !loaded.counts && arm < loaded.summaries.size(); ++arm)
    add(fmt::format("{} {}\n", loaded.summaries[arm].mean, loaded.summaries[arm].sd));
  for (std::uint64_t t = 1; matrix != nullptr && t <= matrix->last_round(); ++t)
    add(detail::bytes_of(matrix->rewards_in(t).data(), matrix->size()));
  if (const auto* labelled = std::get_if<LabelledArms>(&loaded.arms.alternatives())) {
    const auto& [contexts, labels, names] = labelled->rows();
    // In few enough digits to be the same from another compiler.
    for (std::size_t row = 0; row < labels.size(); ++row) {
      for (const double value : contexts[row]) add(value == 0 ? "," : fmt::format("{:.5},", value));
      add(names[labels[row]]);
    }
  }
  add(join(loaded.arms.names(), "\n"));
  const Rewards rewards = loaded.arms.rewards();
  return fmt::format("arms {}\nrange {}..{}\nminimise {}\nresample-arms {}\n",
                     !loaded.summaries.empty() || matrix != nullptr
                         ? fmt::format("with checksum {:08x}", crc.checksum())
                         : std::string(text),
                     to_text(rewards.low()), to_text(rewards.high()), options.minimise,
                     options.resample_arms);
}

inline std::string arms_fingerprint(const TableOptions& options, const LoadedGroups& loaded) {
  boost::crc_32_type crc;
  for (std::size_t group = 0; group < loaded.arms.size(); ++group) {
    const std::string own = loaded.facts[group].name + arms_fingerprint("", {}, loaded.arms[group]);
    crc.process_bytes(own.data(), own.size());
  }
  return fmt::format("as-observed {}\nminimise {}\n{} groups with checksum {:08x}\n",
                     options.as_observed, options.minimise, loaded.arms.size(), crc.checksum());
}

}  // namespace pullarm::io
