// Numbers as spreadsheets write them: 1234.5, 1,234.5, 1234,5, 1.234,5 or 1 234,5, with a
// currency sign or a percent sign, and negative in brackets.
#pragma once
#include <fmt/format.h>

#include <pullarm/core/text.hpp>

namespace pullarm::io::detail {

/// One file has one decimal mark. It is learnt from the numbers that can be read only one way.
class NumberStyle {
 public:
  /// `mark` is '.', ',' or 0 to find out. Only a file with commas between its fields favours one.
  NumberStyle(char mark, bool commas) : mark_(mark), commas_(commas) {}

  void learn(std::string_view text) {
    if (mark_ != 0) return;
    const Amount amount = Amount::of(text);
    const bool point = read(amount.digits, '.').has_value();
    if (point != read(amount.digits, ',').has_value()) mark_ = point ? '.' : ',';
  }

  /// Throws std::invalid_argument with the reason. `counts` says that it must be a whole number.
  double parse(std::string_view text, bool counts) {
    if (const auto whole = small_whole_number(text)) return *whole;
    if (mark_ == '.') {
      if (const auto plain = to_number(text)) return *plain;
    }
    learn(text);
    const Amount amount = Amount::of(text);
    if (!amount.currency.empty() && currency_.empty()) currency_ = amount.currency;
    if (!amount.currency.empty() && amount.currency != currency_) {
      throw std::invalid_argument(fmt::format("{} is in another currency than the {} before it",
                                              in_quotes(text), currency_));
    }
    const std::optional<double> point = mark_ == ',' ? std::nullopt : amount.value('.');
    const std::optional<double> comma = mark_ == '.' ? std::nullopt : amount.value(',');
    if (point && comma && *point != *comma) {
      // A comma groups thousands in a count or after $ or £. A reward's point is decimal among
      // commas.
      const bool leading_sign = text.starts_with('$') || text.starts_with("£");
      const bool has_comma = text.find(',') != std::string_view::npos;
      if (has_comma ? !counts && !leading_sign : (!commas_ || counts)) {
        throw std::invalid_argument(
            fmt::format("{} could be {} or {}; say which with `decimal = '.'` or `decimal = ','`",
                        in_quotes(text), *point, *comma));
      }
      mark_ = '.';
    }
    if (point || comma) return point ? *point : *comma;
    if (amount.value(mark_ == '.' ? ',' : '.')) {
      throw std::invalid_argument(
          fmt::format("{} does not fit the decimal mark '{}' of the other numbers or of `decimal`",
                      in_quotes(text), mark_));
    }
    throw std::invalid_argument("expected a number; got " +
                                (text.empty() ? "a blank" : in_quotes(text)));
  }

  /// Whether it is a number under either mark.
  static bool is_number(std::string_view text) { return is_bare_number(Amount::of(text).digits); }

  /// The same, with no sign of money or percent.
  static bool is_bare_number(std::string_view text) { return read(text, '.') || read(text, ','); }

 private:
  struct Amount {
    std::string digits;
    std::string_view currency{};
    double divisor = 1;

    static Amount of(std::string_view text) {
      Amount amount;
      if (text.size() > 2 && text.starts_with('(') && text.ends_with(')')) {
        text = text.substr(1, text.size() - 2);
        amount.divisor = -1;
      }
      if (text.ends_with('%')) {
        text.remove_suffix(1);
        amount.divisor *= 100;
      }
      for (const std::string_view minus : {"-", "−"}) {
        if (!text.starts_with(minus) || !amount.digits.empty()) continue;
        text.remove_prefix(minus.size());
        amount.digits = "-";
      }
      for (const std::string_view sign : {"US$", "CA$", "A$", "R$", "$", "€", "£", "¥", "₹", "₩",
                                          "₽", "zł", "kr", "USD", "EUR", "GBP", "CHF"}) {
        if (!amount.currency.empty() || !(text.starts_with(sign) || text.ends_with(sign))) continue;
        text = text.substr(text.starts_with(sign) ? sign.size() : 0, text.size() - sign.size());
        amount.currency = sign;
      }
      // An accountant's zero is a dash.
      amount.digits += trim(text);
      if (!amount.currency.empty() && amount.digits == "-") amount.digits = "0";
      return amount;
    }

    std::optional<double> value(char mark) const {
      const std::optional<double> number = read(digits, mark);
      return number ? std::optional(*number / divisor) : std::nullopt;
    }
  };

  static std::optional<double> small_whole_number(std::string_view text) {
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return {};
    return value;
  }

  static std::optional<double> read(std::string_view text, char mark) {
    if (mark == '.') {
      if (const auto plain = to_number(text)) return plain;
    }
    const std::size_t spacer = text.find_first_of(" '");
    const char group = spacer != std::string_view::npos ? text[spacer] : mark == '.' ? ',' : '.';
    if (mark == ',' && group != '.' && text.find('.') != std::string_view::npos) return {};
    const std::string_view whole = text.substr(0, text.find(mark));
    if (text.find(group, whole.size()) != std::string_view::npos) return {};
    const std::size_t sign = whole.starts_with('-') || whole.starts_with('+') ? 1 : 0;
    if (whole.find(group) != std::string_view::npos) {
      if (whole[sign] == '0' || whole[sign] == group) return {};
      for (std::size_t i = sign; i < whole.size(); ++i) {
        if ((whole[i] == group) != ((whole.size() - i) % 4 == 0)) return {};
      }
    }
    std::string plain(text);
    std::erase(plain, group);
    std::replace(plain.begin(), plain.end(), mark, '.');
    return to_number(plain);
  }

  char mark_;
  bool commas_;
  std::string_view currency_;
};

}  // namespace pullarm::io::detail
