#include "delivery.hpp"

#include <pullarm/simulation/axis.hpp>

namespace pullarm::command {
namespace {

constexpr std::string_view geometric = "geometric:";

/// geometric: holds for the rest of the list.
std::vector<std::string> delays_in(std::string_view setting) {
  const std::size_t start = std::min(setting.find(geometric), setting.size());
  std::vector<std::string> delays;
  for (std::string_view option : split(setting, '|')) {
    const bool is_geometric = option.data() >= setting.data() + start;
    if (option.starts_with(geometric)) option.remove_prefix(geometric.size());
    if (option.empty()) refuse("--delay", "ROUNDS or geometric:MEAN", in_quotes(setting));
    for (const std::string& value : expand_values("--delay", option))
      delays.push_back(std::string(is_geometric ? geometric : "").append(value));
    require_count("the number of cells", delays.size(), 1, limits::cells);
  }
  return delays;
}

Delay parse_delay(std::string_view text) {
  if (text.starts_with(geometric))
    return Delay::geometric(parse_number("--delay geometric:MEAN", text.substr(geometric.size())));
  if (!to_number(text)) refuse("--delay", "ROUNDS or geometric:MEAN", in_quotes(text));
  return parse_count("--delay", text);
}

template <class Set>
void cross(std::vector<DeliveryCell>& cells, const std::string& name, const std::string& setting,
           const std::vector<std::string>& values, bool may_sweep, Set set) {
  if (values.empty()) refuse("--" + name, "a value", "none");
  const bool swept = values.size() > 1 || setting.find("..") != std::string::npos;
  if (swept && !may_sweep)
    refuse("--" + name, "one value; for several, use pullarm sweep", in_quotes(setting));
  require_count("the number of cells", cells.size() * values.size(), 1, limits::cells);
  std::vector<DeliveryCell> grown;
  for (const DeliveryCell& cell : cells) {
    for (const std::string& value : values) {
      DeliveryCell& next = grown.emplace_back(cell);
      set(next.delivery, value);
      next.delivery.check();
      if (swept) next.parameters.push_back({name, value});
    }
  }
  cells = std::move(grown);
}

}  // namespace

std::vector<DeliveryCell> delivery_cells(const SimulateRequest& request) {
  std::vector<DeliveryCell> cells{{{.ignore_outstanding = request.ignore_outstanding}}};
  cross(cells, "delay", request.delay, delays_in(request.delay), request.sweep,
        [](Delivery& own, const std::string& value) { own.delay = parse_delay(value); });
  cross(cells, "batch", request.batch, expand_values("--batch", request.batch), request.sweep,
        [](Delivery& own, const std::string& value) { own.batch = parse_count("--batch", value); });
  cross(cells, "unreported", request.unreported, expand_values("--unreported", request.unreported),
        request.sweep, [](Delivery& own, const std::string& value) {
          if (value != "none") own.unreported = parse_number("--unreported", value);
        });
  return cells;
}

void mirror_unreported(std::vector<DeliveryCell>& ways, const ChosenArms& chosen) {
  const Rewards range = chosen.groups[0].arms.rewards();
  for (DeliveryCell& way : ways) {
    std::optional<double>& cost = way.delivery.unreported;
    if (!cost) continue;
    for (const auto& group : chosen.groups) {
      if (range.bounded() && (group.arms.rewards().low() != range.low() ||
                              group.arms.rewards().high() != range.high()))
        throw std::invalid_argument(
            "--unreported with --minimise needs one range for all groups; give --range");
    }
    cost = range.mirror(range.require("--unreported", *cost));
  }
}

std::string shared_delivery(const std::vector<DeliveryCell>& cells) {
  const auto& [delivery, swept] = cells.front();
  std::vector<Key> shown;
  if (delivery.delay.mean() > 0) shown.push_back({"delay", delivery.delay.text()});
  if (delivery.batch > 1) shown.push_back({"batch", std::to_string(delivery.batch)});
  if (delivery.unreported) shown.push_back({"unreported", to_text(*delivery.unreported)});
  for (const Key& key : swept)
    std::erase_if(shown, [&](const Key& own) { return own.name == key.name; });
  std::string text;
  for (const auto& [name, value] : shown) text.append(", ").append(name).append(" ").append(value);
  return text.append(delivery.ignore_outstanding ? ", outstanding choices ignored" : "");
}

}  // namespace pullarm::command
