// Only compiled: a .cu file may hold agents too.
#include <pullarm/online/agent.hpp>
#include <pullarm/policies/exp3.hpp>
#include <pullarm/policies/kl_ucb.hpp>
#include <pullarm/policies/sliding_window.hpp>
#include <pullarm/policies/thompson.hpp>

using namespace pullarm;

template <class P>
void serve(const P& policy) {
  Agent agent{policy, {.arms = 3, .rewards = {0, 1}}};
  agent.update(agent.decide(), 1);
}

int main() {
  serve(Exp3{});
  serve(Thompson{});
  serve(SlidingWindow{KlUcb{}, 9U});
}
