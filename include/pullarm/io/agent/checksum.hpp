// A checksum of JSON's keys and values rather than its text, so that it survives reformatting.
#pragma once
#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

namespace pullarm::io::detail {

class JsonChecksum {
 public:
  JsonChecksum(const nlohmann::json& json, std::uint64_t format_version)
      : numbers_by_value_(format_version > 1) {
    add(json, 0);
  }

  std::uint32_t value() const { return crc_.checksum(); }

 private:
  void add(const nlohmann::json& json, int depth) {
    if (depth > 16) throw std::invalid_argument("it is nested too deeply to be a saved agent");
    if (json.is_structured()) {
      for (auto item = json.begin(); item != json.end(); ++item) {
        if (json.is_object()) add_text(item.key());
        add(*item, depth + 1);
      }
      crc_.process_byte(']');
    } else if (json.is_number()) {
      const std::uint64_t bits = bits_of(json);
      for (int shift = 0; shift < 64; shift += 8)
        crc_.process_byte(static_cast<unsigned char>(bits >> shift));
    } else if (json.is_string()) {
      add_text(json.get_ref<const std::string&>());
    } else {
      add_text(json.dump());
    }
  }

  void add_text(const std::string& text) { crc_.process_bytes(text.c_str(), text.size() + 1); }

  std::uint64_t bits_of(const nlohmann::json& number) const {
    // jq and JavaScript write 1.0 as 1, and -0.0 as 0.
    if (numbers_by_value_ && number.get<double>() == 0) return 0;
    return numbers_by_value_ || number.is_number_float()
               ? __builtin_bit_cast(std::uint64_t, number.get<double>())
               : number.get<std::uint64_t>();
  }

  bool numbers_by_value_;
  boost::crc_32_type crc_;
};

}  // namespace pullarm::io::detail
