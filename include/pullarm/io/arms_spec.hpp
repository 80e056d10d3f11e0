// Built-in arms from a string, as the command's --arms takes them.
#pragma once
#include <pullarm/arms/any_arms.hpp>
#include <pullarm/arms/movielens.hpp>
#include <pullarm/core/text.hpp>

namespace pullarm::io {

inline constexpr std::string_view stationary_syntax =
    "movielens, bernoulli:P,P,..., gaussian:MEAN/SD,..., student-t:MEAN/SCALE/DF,..., "
    "pareto:SCALE/SHAPE,..., lognormal:MU/SIGMA,...";

inline std::string arms_syntax() {
  return std::string(stationary_syntax)
      .append(
          ", random-bernoulli:K, random-ratings:K, piecewise:ARMS@ROUND:ARMS..., "
          "drifting:ARMS@ROUND:ARMS..., matrix:FILE, linear:K,D[,NOISE], logistic:K,D[,RATE], "
          "catalogue:K,D[,NOISE]");
}

namespace detail {

/// make(numbers) for each arm in a list such as 0/1,0.5/1, where `form` is MEAN/SD.
template <class Make>
PULLARM_NOINLINE auto parse_each_arm(std::string_view kind, std::string_view list,
                                     std::string_view form, Make make) {
  const std::vector<std::string_view> names = split(form, '/');
  std::vector<std::invoke_result_t<Make, std::vector<double>>> arms;
  for (const std::string_view arm : split(list, ',')) {
    const std::vector<std::string_view> texts = split(arm, '/');
    if (texts.size() != names.size())
      refuse(std::string(kind) + ": each arm", form, in_quotes(arm));
    std::vector<double> numbers;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      numbers.push_back(parse_number(std::string(kind).append(": ").append(names[i]), texts[i]));
    }
    arms.push_back(make(numbers));
  }
  return arms;
}

template <class Result>
std::optional<Result> parse_stationary(std::string_view text) {
  const auto parts = cut(text, ":");
  const std::string_view kind = parts.first;
  const auto each = [&](std::string_view form, auto make) {
    return parse_each_arm(kind, parts.second, form, make);
  };
  using Numbers = const std::vector<double>&;
  if (text == "movielens") return movielens();
  if (kind == "bernoulli")
    return BernoulliArms(each("a probability", [](Numbers x) { return x[0]; }));
  if (kind == "gaussian")
    return GaussianArms(each("MEAN/SD", [](Numbers x) { return GaussianArms::Arm{x[0], x[1]}; }));
  if (kind == "student-t")
    return heavy_tailed(
        each("MEAN/SCALE/DF", [](Numbers x) { return HeavyTail::student_t(x[0], x[1], x[2]); }));
  if (kind == "pareto")
    return heavy_tailed(
        each("SCALE/SHAPE", [](Numbers x) { return HeavyTail::pareto(x[0], x[1]); }));
  if (kind == "lognormal")
    return heavy_tailed(
        each("MU/SIGMA", [](Numbers x) { return HeavyTail::lognormal(x[0], x[1]); }));
  return {};
}

inline std::vector<Phase<AnyStationaryArms>> parse_phases(std::string_view text) {
  std::vector<Phase<AnyStationaryArms>> phases;
  for (std::string_view phase : split(text, '@')) {
    std::uint64_t round = 1;
    if (!phases.empty()) {
      round = parse_count("the round after @", cut(phase, ":").first);
      phase = cut(phase, ":").second;
    }
    auto arms = parse_stationary<AnyStationaryArms>(phase);
    if (!arms) refuse("each phase", "one of " + std::string(stationary_syntax), in_quotes(phase));
    phases.push_back({round, std::move(*arms)});
  }
  return phases;
}

template <class A>
A parse_contextual(std::string_view kind, std::string_view list) {
  const std::vector<std::string_view> parts = split(list, ',');
  if (parts.size() != 2 && parts.size() != 3)
    refuse(kind, "followed by the arms and the features, as in linear:5,8", in_quotes(list));
  const std::uint64_t arms = parse_count("the number of arms", parts[0]);
  const std::uint64_t features = parse_count("the number of features", parts[1]);
  return parts.size() == 2 ? A(arms, features) : A(arms, features, parse_number(kind, parts[2]));
}

}  // namespace detail

/// Nothing if the text does not begin with a kind of built-in arms.
inline std::optional<AnyArms> parse_built_in_arms(std::string_view text) {
  const auto [kind, rest] = cut(text, ":");
  if (kind == "random-bernoulli")
    return RandomBernoulliArms(parse_count("the number of arms", rest));
  if (kind == "random-ratings") return RandomRatingArms(parse_count("the number of arms", rest));
  if (kind == "linear") return detail::parse_contextual<LinearArms>(kind, rest);
  if (kind == "logistic") return detail::parse_contextual<LogisticArms>(kind, rest);
  if (kind == "catalogue") return detail::parse_contextual<CatalogueArms>(kind, rest);
  if (kind == "piecewise") return PiecewiseArms<AnyStationaryArms>(detail::parse_phases(rest));
  if (kind == "drifting") return DriftingArms<AnyStationaryArms>(detail::parse_phases(rest));
  return detail::parse_stationary<AnyArms>(text);
}

inline AnyArms parse_arms(std::string_view text) {
  if (auto arms = parse_built_in_arms(text)) return std::move(*arms);
  refuse("the arms", "one of " + arms_syntax(), in_quotes(text));
}

}  // namespace pullarm::io
