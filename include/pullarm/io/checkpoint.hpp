// Records finished runs in a file as they finish, for RunOptions::checkpoint. Nothing waits for an
// orderly exit, so Ctrl-C and kill -9 alike keep what is done. docs/scaling.md gives the format.
#pragma once
#include <chrono>
#include <pullarm/io/files/record_file.hpp>
#include <pullarm/simulation/schedule/journal.hpp>

#ifndef PULLARM_BUILTIN
#include <pullarm/simulation/schedule/coordinated_run.hpp>
#endif

namespace pullarm::io {

inline constexpr std::uint64_t checkpoint_format_version = 2;

class Checkpoint final : public Journal {
 public:
  using Notify = std::function<void(const std::string&)>;

  /// The options, the labels and fingerprints of the policies and arms are compared with the
  /// file's. So is `about`, for anything else that decides the results. One file serves several
  /// simulations, if they are run in the same order each time.
  explicit Checkpoint(std::filesystem::path path, std::string about = {}, Notify notify = {})
      : path_(std::move(path)), about_(std::move(about)), notify_(std::move(notify)) {}

  void begin(const std::string& work, const BlockSink& restore) override {
    if (first_work_ == 0) open();
    // After an exception, the simulation that it cut short is the one to try again.
    place_ = unfinished_.value_or(place_);
    unfinished_ = place_;
    std::optional<detail::Record> record = file_->record_at(place_);
    if (!record) {
      // Without the first description, there is no telling whose runs follow.
      const std::string expected = detail::Record{work_kind, work}.encoded();
      if (place_ == first_work_ && !expected.starts_with(file_->read(place_, expected.size())))
        refuse_file("is damaged");
      drop_the_rest();
      return append({work_kind, work});
    }
    if (record->kind != work_kind) refuse_file("is damaged");
    const std::string heading = "\n" + std::string(fingerprints_heading);
    const bool is_older = record->content.find(heading) == std::string::npos &&
                          work.find(heading) != std::string::npos;
    require_same(record->content, is_older ? work.substr(0, work.find(heading) + 1) : work);
    std::size_t runs = 0;
    for (place_ += record->encoded_size();
         (record = file_->record_at(place_)) && record->kind == block_kind;
         place_ += record->encoded_size()) {
      runs += restore_from(record->content, restore);
    }
    if (!record) drop_the_rest();
    if (runs > 0)
      note("carrying on from " + path_.string() + "; runs done: " + std::to_string(runs));
  }

  void add(const Block& block) override {
    if (place_ != file_->size()) refuse_file("is damaged: runs are missing from its middle");
    std::vector<std::uint64_t> words;
    block.append_to(words);
    append({block_kind, std::string(detail::bytes_of(words.data(), words.size()))});
    // Only a crash of the whole machine loses what is written but not yet synced.
    if (Time::now() - synced_ > std::chrono::seconds(10)) sync();
  }

  void end() override {
    sync();
    unfinished_.reset();
  }

  void note(const std::string& text) override {
    if (notify_) notify_(text);
  }

 private:
  using Time = std::chrono::steady_clock;
  static constexpr char about_kind = 'A', work_kind = 'W', block_kind = 'B';
  static constexpr std::string_view magic = "pullarm-checkpoint ";

  static std::string first_line(std::uint64_t version) {
    return std::string(magic) + std::to_string(version) + "\n";
  }

  // Not in the constructor, because only the first of several ranks is to touch the file.
  void open() {
    file_.emplace(path_);
    // Version 1 differs only in that it has no fingerprints, and every block's revision is 0.
    is_version_1_ =
        file_->read(0, first_line(1).size()).starts_with(std::string(magic).append("1"));
    const std::string line = first_line(is_version_1_ ? 1 : checkpoint_format_version);
    const std::string head = line + detail::Record{about_kind, about_}.encoded();
    const std::string found = file_->read(0, head.size());
    if (!head.starts_with(found)) explain_head(found, line);
    file_->append(head.substr(found.size()));
    first_work_ = place_ = head.size();
  }

  [[noreturn]] void explain_head(std::string_view found, std::string_view line) const {
    if (!found.starts_with(magic)) refuse_file("is not a pullarm checkpoint");
    const std::uint64_t version = checkpoint_format_version;
    if (to_number(cut(found.substr(magic.size()), "\n").first) > static_cast<double>(version)) {
      refuse_file("has a later format than version " + std::to_string(version) +
                  "; use a later pullarm");
    }
    const auto about = file_->record_at(line.size());
    if (found.starts_with(line) && about) require_same(about->content, about_);
    refuse_file("is damaged");
  }

  std::size_t restore_from(std::string_view content, const BlockSink& restore) const {
    std::vector<std::uint64_t> words(content.size() / 8);
    std::copy_n(content.begin(), words.size() * 8, reinterpret_cast<char*>(words.data()));
    try {
      std::span<const std::uint64_t> left(words);
      const Block block = Block::take_from(left);
      restore(block);
      return block.runs.size();
    } catch (const std::invalid_argument& error) {
      refuse_file(std::string("is damaged: ") + error.what());
    }
  }

  void require_same(const std::string& stored, const std::string& given) const {
    if (stored == given) return;
    const auto old_lines = split(stored, '\n');
    const auto new_lines = split(given, '\n');
    const auto [before, now] =
        std::mismatch(old_lines.begin(), old_lines.end(), new_lines.begin(), new_lines.end());
    const auto shown = [](auto line, auto end) {
      return line == end || line->empty() ? "nothing more" : in_quotes(*line);
    };
    refuse_file("is from other arguments or data: it has " + shown(before, old_lines.end()) +
                " where there is now " + shown(now, new_lines.end()));
  }

  [[noreturn]] void refuse_file(const std::string& reason) const {
    throw std::invalid_argument("the checkpoint " + path_.string() + " " + reason +
                                ". It was left as it is; name another file to start afresh");
  }

  /// What follows an unsound record cannot be placed, and its runs can be played again.
  void drop_the_rest() {
    if (place_ == file_->size()) return;
    note("the last " + std::to_string(file_->size() - place_) + " bytes of " + path_.string() +
         " are unfinished or damaged, and their runs will be played again");
    file_->cut_to(place_);
  }

  void sync() {
    file_->sync();
    synced_ = Time::now();
  }

  void append(const detail::Record& record) {
    if (std::exchange(is_version_1_, false))
      file_->overwrite(0, first_line(checkpoint_format_version));
    file_->append(record.encoded());
    place_ = file_->size();
  }

  std::filesystem::path path_;
  std::string about_;
  Notify notify_;
  std::optional<detail::RecordFile> file_;
  bool is_version_1_ = false;
  std::uint64_t first_work_ = 0;
  std::optional<std::uint64_t> unfinished_;  ///< Where a simulation that has not ended began.
  std::uint64_t place_ = 0;                  ///< The end of the last record read or written.
  Time::time_point synced_ = Time::now();
};

}  // namespace pullarm::io
