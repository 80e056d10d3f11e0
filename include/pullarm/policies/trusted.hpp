// The policies whose promises the tests try, so that programs need not. Any other is tried each
// time it is bound.
#pragma once
#include <concepts>

namespace pullarm {

struct Aoucb;
struct Auto;
struct BayesUcb;
struct EpsilonGreedy;
struct Exp3;
struct Exp3Ix;
struct ExploreThenCommit;
struct Fixed;
struct GaussianThompson;
struct Imed;
struct KlUcb;
struct Lucb;
struct Moss;
struct MultinomialThompson;
struct RoundRobin;
struct SequentialHalving;
struct Softmax;
struct SuccessiveRejects;
struct Thompson;
struct TopTwo;
struct TrackAndStop;
struct TsallisInf;
struct Ucb1;
struct UcbTuned;
struct UcbV;
struct Uniform;

namespace detail {

template <class P, class... Listed>
concept Among = (std::same_as<P, Listed> || ...);

/// An adaptor is trusted if what it wraps is.
template <class P>
inline constexpr bool is_trusted =
    Among<P, Aoucb, Auto, BayesUcb, EpsilonGreedy, Exp3, Exp3Ix, ExploreThenCommit, Fixed,
          GaussianThompson, Imed, KlUcb, Moss, MultinomialThompson, Softmax, Thompson, TsallisInf,
          Ucb1, UcbTuned, UcbV, Uniform, RoundRobin, TopTwo, TrackAndStop, Lucb, SuccessiveRejects,
          SequentialHalving>;

}  // namespace detail
}  // namespace pullarm
