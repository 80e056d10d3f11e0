// The columns of a log that say what each event was chosen on: its context, and the arms available.
#pragma once
#include <pullarm/io/datasets/feature_columns.hpp>
#include <pullarm/replay/log.hpp>

namespace pullarm::io::detail {

// As ContextLogWriter heads them. Features count from 1, and arms from 0.
inline constexpr std::string_view available_heading = "available_arms";
inline std::string context_heading(std::size_t feature) {
  return fmt::format("context_{}", feature + 1);
}
inline std::string arm_feature_heading(std::size_t arm, std::size_t feature) {
  return fmt::format("arm_{}_feature_{}", arm, feature + 1);
}

/// Names with a bar between. A backslash goes before any bar or backslash in a name.
inline std::string bar_separated(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    if (&name != names.data()) text += '|';
    for (const char c : name) text.append(c == '|' || c == '\\' ? 1 : 0, '\\') += c;
  }
  return text;
}

inline std::vector<std::string> split_at_bars(std::string_view text) {
  std::vector<std::string> names(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool escapes =
        text[i] == '\\' && i + 1 < text.size() && (text[i + 1] == '|' || text[i + 1] == '\\');
    if (text[i] == '|') {
      names.emplace_back();
    } else {
      names.back() += text[escapes ? ++i : i];
    }
  }
  for (std::string& name : names) name = std::string(trim(name));
  std::erase(names, "");
  return names;
}

/// How contexts are to be made from columns.
struct ContextForm {
  std::vector<std::string> columns{};  ///< A name may end in *, for all that start so.
  bool as_given = false;               ///< They are an agent's numbers, and are not encoded.
  const NamedFeatures* named = nullptr;
};

class LogContexts {
 public:
  /// `taken` are the columns that say what came of the choice.
  LogContexts(RowReader& table, const ContextForm& form, const std::vector<std::size_t>& taken,
              bool as_is) {
    if (form.columns.empty()) find_agents_columns(table);
    if (places_.empty() && form.named != nullptr && !form.named->empty()) {
      if (!form.columns.empty())
        throw std::invalid_argument(
            "an agent with named features reads the columns of those names, so give no "
            "`context_columns`");
      named_ = form.named;
      for (const auto* const names : {&named_->numbers(), &named_->categories()}) {
        for (const std::string& name : *names) places_.push_back(table.column(name));
      }
    }
    for (const std::string& name : form.columns) add_matching(table, name);
    for (const std::size_t place : places_) {
      if (std::count(taken.begin(), taken.end(), place) > 0) {
        table.fail_file(fmt::format(
            "{} is not known before the choice, so it cannot be among the `context_columns`",
            in_quotes(table.columns()[place])));
      }
    }
    if (!form.columns.empty() && !form.as_given) encoder_.emplace(table, places_, as_is);
    const std::size_t numbers = encoder_            ? 0
                                : named_ != nullptr ? named_->numbers().size()
                                                    : places_.size();
    for (std::size_t i = 0; i < numbers; ++i) table.expect_numbers(places_[i]);
    row_.resize(named_ != nullptr ? named_->length() : places_.size());
    contexts_ = Contexts(row_.size());
  }

  bool uses(std::size_t column) const {
    return std::count(places_.begin(), places_.end(), column) > 0;
  }

  /// Where arms have features, how many have columns.
  std::size_t arms() const { return arms_; }

  void read(RowReader& table) {
    if (encoder_) return encoder_->add_row(table);
    if (places_.empty()) return;
    if (named_ != nullptr) {
      read_named(table);
    } else {
      // An arm that was not on offer has none.
      for (std::size_t i = 0; i < places_.size(); ++i) {
        const bool is_an_arms = i + arms_ * arm_features_ >= places_.size();
        row_[i] = is_an_arms && table.text(places_[i]).empty() ? 0 : feature(table, places_[i]);
      }
    }
    contexts_.add(row_);
  }

  void finish(const RowReader& table, Log& log, std::vector<std::string>& notes) {
    log.arm_features = arm_features_;
    log.contexts = encoder_ ? encoder_->encode(table, notes).contexts : std::move(contexts_);
  }

 private:
  void find_agents_columns(const RowReader& table) {
    if (!table.has_column("round") || !table.has_column("propensity")) return;
    // By position, since a search for each would take the square of their number.
    const std::vector<std::string>& columns = table.columns();
    const auto is_next = [&](std::size_t& place, const std::string& heading) {
      if (place >= columns.size() || column_key(columns[place]) != column_key(heading))
        return false;
      places_.push_back(place++);
      return true;
    };
    const std::string first =
        table.has_column(context_heading(0)) ? context_heading(0) : arm_feature_heading(0, 0);
    if (!table.has_column(first) || !table.has_column(available_heading)) return;
    std::size_t place = table.column(first);
    while (is_next(place, context_heading(places_.size()))) {
    }
    const std::size_t features = places_.size();
    while (is_next(place, arm_feature_heading(0, arm_features_))) ++arm_features_;
    if (arm_features_ == 0) return;
    while (is_next(place, arm_feature_heading((places_.size() - features) / arm_features_,
                                              (places_.size() - features) % arm_features_))) {
    }
    arms_ = (places_.size() - features) / arm_features_;
    places_.resize(features + arms_ * arm_features_);
  }

  void add_matching(const RowReader& table, std::string_view name) {
    const std::size_t before = places_.size();
    if (name.ends_with('*') && !table.has_column(name)) {
      const std::string start = column_key(name.substr(0, name.size() - 1));
      for (std::size_t place = 0; place < table.columns().size(); ++place) {
        if (column_key(table.columns()[place]).starts_with(start)) places_.push_back(place);
      }
    }
    if (places_.size() == before) places_.push_back(table.column(name));
  }

  static double feature(RowReader& table, std::size_t place) {
    const double value = table.reward(place);
    if (std::abs(value) > limits::feature)
      table.fail(place, "a feature may be at most 1e30 in magnitude");
    return value;
  }

  void read_named(RowReader& table) {
    features_.clear();
    const std::vector<std::string>& numbers = named_->numbers();
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::string_view cell = table.text(places_[i]);
      if (table.means_blank(cell)) continue;
      if (i >= numbers.size()) {
        features_.emplace_back(named_->categories()[i - numbers.size()], cell);
      } else if (!is_absent(cell)) {
        features_.emplace_back(numbers[i], feature(table, places_[i]));
      }
    }
    named_->encode(features_, row_);
  }

  std::vector<std::size_t> places_;
  std::size_t arms_ = 0, arm_features_ = 0;
  const NamedFeatures* named_ = nullptr;
  std::optional<FeatureColumns> encoder_;
  Contexts contexts_;
  std::vector<double> row_;
  std::vector<Feature> features_;
};

/// A blank cell is every arm.
inline std::vector<std::size_t> read_available(const RowReader& table, std::size_t column,
                                               NameIndex& arms, std::size_t chosen) {
  std::vector<std::size_t> available;
  for (const std::string& name : split_at_bars(table.arm_name(column)))
    available.push_back(arms[name]);
  std::sort(available.begin(), available.end());
  available.erase(std::unique(available.begin(), available.end()), available.end());
  if (!available.empty() && !std::binary_search(available.begin(), available.end(), chosen)) {
    table.fail(column, fmt::format("it lacks the arm that was chosen, {}; write the arms as a|b|c",
                                   in_quotes(arms.names()[chosen])));
  }
  return available;
}

}  // namespace pullarm::io::detail
