#include <iostream>
#include <pullarm/io/log_file.hpp>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

int main() {
  const Log log = io::read_log("log.csv").log;
  const std::vector<double> even(log.arms, 1.0 / static_cast<double>(log.arms));
  const auto [ips, snips, dr] = evaluate_fixed(log, even);
  std::cout << dr.value << " against " << replay(log, Auto{}).value << '\n';
}
