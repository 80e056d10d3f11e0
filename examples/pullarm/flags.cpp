#include "flags.hpp"

#include <algorithm>
#include <string_view>

namespace pullarm::command {
namespace {

constexpr std::string_view spelt_alike[] = {"arm_column",
                                            "as_is",
                                            "blank_is_zero",
                                            "count_column",
                                            "counts",
                                            "decimal",
                                            "delimiter",
                                            "ignore_columns",
                                            "mean_column",
                                            "min_observations",
                                            "minimise",
                                            "missing",
                                            "order_column",
                                            "propensity_column",
                                            "range",
                                            "resample_arms",
                                            "reward_column",
                                            "sd_column",
                                            "successes",
                                            "trials",
                                            "where",
                                            "wide",
                                            "as_observed",
                                            "batch",
                                            "delay",
                                            "group_by",
                                            "ignore_outstanding",
                                            "unreported",
                                            "budget",
                                            "confidence",
                                            "control",
                                            "period_column",
                                            "tolerance",
                                            "clip",
                                            "context_columns",
                                            "label_column",
                                            "reuse_rows"};

constexpr std::string_view spelt_otherwise[][2] = {
    {"decimal = '.'", "decimal point"}, {"decimal = ','", "decimal comma"},
    {"header = false", "no-header"},    {"numeric_header", "header"},
    {"order_is_known", "as-is"},        {"where_not", "where"}};

void replace_option(std::string& message, std::string_view option, std::string_view name) {
  const std::string quoted = '`' + std::string(option) + '`';
  std::string flag = "--" + std::string(name);
  std::replace(flag.begin(), flag.end(), '_', '-');
  for (std::size_t at = 0; (at = message.find(quoted, at)) != std::string::npos;)
    message.replace(at, quoted.size(), flag);
}

}  // namespace

std::string with_flags(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const std::string_view option : spelt_alike) replace_option(message, option, option);
  for (const auto& [option, name] : spelt_otherwise) replace_option(message, option, name);
  return message;
}

std::vector<std::string> with_flags(std::vector<std::string> notes) {
  for (std::string& note : notes) note = with_flags(std::move(note));
  return notes;
}

}  // namespace pullarm::command
