// A labelled table as a bandit: the arms are the labels, and a row's own pays 1. So regret counts
// mistakes. A run meets the rows in a random order of its own.
#pragma once
#include <memory>
#include <numeric>
#include <pullarm/core/arms.hpp>
#include <pullarm/core/contexts.hpp>

namespace pullarm {

struct LabelledRows {
  Contexts contexts{};
  std::vector<std::size_t> labels{};  ///< An arm for each context.
  std::vector<std::string>
      names{};  ///< Of the arms. Without them, the largest label says how many.
};

class LabelledArms {
 public:
  /// With `reuse_rows`, a run that has met every row shuffles them and goes on.
  explicit LabelledArms(LabelledRows rows, bool reuse_rows = false)
      : rows_(std::make_shared<const LabelledRows>(std::move(rows))), reuses_(reuse_rows) {
    const auto& [contexts, labels, names] = *rows_;
    require_count("the number of rows", contexts.size(), 1, ~std::uint32_t{0});
    require_count("the number of labels", labels.size(), contexts.size(), contexts.size());
    require_count("the number of features", contexts.length(), 1, limits::features);
    const std::size_t last = *std::max_element(labels.begin(), labels.end());
    arms_ = 1 + require_count("each label", last, 0,
                              (names.empty() ? limits::contextual_arms : names.size()) - 1);
    arms_ = std::max(arms_, names.size());
  }

  std::size_t size() const { return arms_; }
  std::size_t features() const { return rows_->contexts.length(); }
  static Rewards rewards() { return {0, 1, 2}; }
  std::vector<std::string> names() const { return rows_->names; }
  std::size_t values_a_run() const { return rows().labels.size() / 12; }
  const LabelledRows& rows() const { return *rows_; }

  void check_horizon(std::uint64_t horizon) const {
    if (reuses_ || horizon <= rows().labels.size()) return;
    refuse("the horizon",
           std::string("at most the table's ")
               .append(std::to_string(rows().labels.size()))
               .append(" rows, since a model would memorise any that came again (`reuse_rows` "
                       "allows it)"),
           std::to_string(horizon));
  }

  class Visitors {
   public:
    Visitors(const LabelledArms& arms, std::uint64_t seed, std::uint64_t run)
        : rows_(&arms.rows()),
          even_(1 / static_cast<double>(arms.size())),
          engine_(seed, run, Purpose::context),
          order_(rows_->labels.size()),
          context_(arms.features()) {
      std::iota(order_.begin(), order_.end(), 0);
      for (std::uint32_t& row : coming_) row = draw_row();
    }

    PULLARM_HOST_INLINE const double* next(std::uint64_t /*t*/) {
      const std::uint32_t row = std::exchange(coming_[0], coming_[1]);
      coming_[1] = draw_row();
      rows_->contexts.prefetch(coming_[0]);
      rows_->contexts.copy(row, context_.data());
      label_ = rows_->labels[row];
      return context_.data();
    }

    PULLARM_HOST_INLINE Payoff pull(std::size_t arm) const {
      const auto reward = static_cast<double>(arm == label_);
      return {reward, reward, 1, even_};
    }

   private:
    /// One step of Fisher and Yates's shuffle.
    std::uint32_t draw_row() {
      if (drawn_ == order_.size()) drawn_ = 0;
      std::swap(order_[drawn_], order_[drawn_ + engine_.below(order_.size() - drawn_)]);
      __builtin_prefetch(&rows_->labels[order_[drawn_]]);
      return order_[drawn_++];
    }

    const LabelledRows* rows_;
    double even_;
    Engine engine_;
    std::vector<std::uint32_t> order_;
    std::vector<double> context_;
    std::size_t drawn_ = 0, label_ = 0;
    std::uint32_t coming_[2]{};  ///< Drawn early, so that memory has time to answer.
  };

  Visitors visitors(std::uint64_t seed, std::uint64_t run) const { return {*this, seed, run}; }

 private:
  std::shared_ptr<const LabelledRows> rows_;
  std::size_t arms_ = 0;
  bool reuses_;
};

}  // namespace pullarm
