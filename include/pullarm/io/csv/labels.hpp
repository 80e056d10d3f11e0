// What a heading or a cell says about itself: that it is a total, an id, a count or no value.
#pragma once
#include <initializer_list>
#include <pullarm/core/text.hpp>

namespace pullarm::io::detail {

inline char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// No-break and thin spaces become plain ones, and zero-width ones go, as none shows on a screen.
inline void plain_spaces(std::string& text) {
  if (text.find('\xC2') == std::string::npos && text.find('\xE2') == std::string::npos) return;
  std::size_t kept = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = 1;
    if (rest[0] == '\xC2' && rest.starts_with("\u00A0")) length = 2;
    if (rest[0] == '\xE2' &&
        (rest.starts_with("\u202F") || rest.starts_with("\u2009") || rest.starts_with("\u200B")))
      length = 3;
    if (length == 1 || !rest.starts_with("\u200B")) text[kept++] = length == 1 ? rest[0] : ' ';
    rest.remove_prefix(length);
  }
  text.resize(kept);
}

/// Text from an option, as it would be read from a file.
inline std::string as_read(std::string text) {
  plain_spaces(text);
  return std::string(trim(text));
}

/// Lower case, with spaces, underscores and hyphens removed: "Movie ID" matches movieId.
inline std::string column_key(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c != ' ' && c != '_' && c != '-') key += lower_case(c);
  }
  return key;
}

inline bool is_word(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return text.size() == word.size() &&
           std::equal(text.begin(), text.end(), word.begin(),
                      [](char a, char b) { return lower_case(a) == b; });
  });
}

enum class TotalLabel : std::uint8_t {
  none,
  possible,  ///< "Brand Total" or "All", but also "Total Gym".
  plain,     ///< "Grand total" or "Total: Account".
};

inline bool names_an_average(std::string_view label) {
  return is_word(label.substr(label.rfind(' ') + 1), {"average", "avg", "mean", "mittelwert"});
}

inline TotalLabel total_label(std::string_view cell) {
  if (cell.size() < 3 || (cell.back() >= '0' && cell.back() <= '9' && cell[0] <= '9'))
    return TotalLabel::none;
  const auto says_total = [](std::string_view word) {
    return is_word(
        word,
        {"total",      "totals", "subtotal", "sub-total", "grandtotal",     "sum",   "totale",
         "totaal",     "totalt", "gesamt",   "insgesamt", "gesamtergebnis", "summe", "ergebnis",
         "eindtotaal", "suma",   "razem",    "Итого",     "合計",           "合计",  "总计"});
  };
  const std::string_view head = trim(cell.substr(0, cell.find_first_of(":(")));
  if (says_total(head) || is_word(head, {"grand total", "grand_total", "overall total", "sub total",
                                         "total général", "total general"}))
    return TotalLabel::plain;
  const bool possible =
      says_total(head.substr(0, head.find(' '))) || says_total(head.substr(head.rfind(' ') + 1)) ||
      is_word(head.substr(0, head.find(' ')), {"all", "overall"}) || names_an_average(head);
  return possible ? TotalLabel::possible : TotalLabel::none;
}

/// As programs write a value that is not there.
inline bool stands_for_nothing(std::string_view cell) {
  return cell.starts_with('#') ||
         is_word(cell, {"na", "n/a", "n.a.", "<na>", "[na]", "nan", "null", "\\n", "none", "nil",
                        "missing", "-", "--", "—", "–", "?", "."});
}

inline bool names_a_count(std::string_view heading) {
  return is_word(column_key(heading), {"count", "counts", "count(*)", "freq", "frequency", "cnt"});
}

/// Such as id, store_id or movieId.
inline bool names_a_key(std::string_view heading) {
  const std::size_t size = heading.size();
  const bool ends_in_id =
      size > 2 && is_word(heading.substr(size - 2), {"id"}) &&
      (std::string_view(" _-.").find(heading[size - 3]) != std::string_view::npos ||
       (heading[size - 2] == 'I' && heading[size - 3] >= 'a'));
  return ends_in_id || is_word(column_key(heading), {"id", "uid", "userid"});
}

inline bool names_an_id(std::string_view heading) {
  return names_a_key(heading) ||
         is_word(
             column_key(heading),
             {"",           "user",     "index",   "row",     "unnamed:0", "subject", "participant",
              "respondent", "customer", "visitor", "session", "round",     "t",       "step",
              "trial",      "day",      "week",    "month",   "year",      "date",    "timestamp"});
}

/// Of when a row was observed. A signup_date or days_active is not.
inline bool names_a_time(std::string_view heading) {
  const std::string key = column_key(heading);
  std::string_view core = key;
  for (const std::string_view start : {"event", "test", "experiment", "visit", "session",
                                       "exposure", "report", "calendar", "log"}) {
    if (core.starts_with(start)) core.remove_prefix(start.size());
  }
  for (const std::string_view end : {"id", "number", "num", "no", "index", "start", "utc"}) {
    if (core.ends_with(end)) core.remove_suffix(end.size());
  }
  return is_word(core, {"day", "date", "week", "month", "period", "batch", "phase", "hour", "dt",
                        "ds", "ts", "time", "timestamp", "datetime", "createdat"});
}

}  // namespace pullarm::io::detail
