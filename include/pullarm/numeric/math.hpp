// Lane-wise mathematics. Wherever two numbers meet, either may be a plain double.
#pragma once
#include <pullarm/numeric/number.hpp>
#include <type_traits>

namespace pullarm::math {

/// The number type of an expression that mixes A and B.
template <class A, class B>
using Common = std::conditional_t<std::is_arithmetic_v<A>,
                                  std::conditional_t<std::is_arithmetic_v<B>, double, B>, A>;

/// `mask ? yes : no` in each lane. Both values are always computed.
template <class A, class B>
PULLARM_INLINE Common<A, B> select(const Mask<Common<A, B>>& mask, const A& yes, const B& no) {
  using Real = Common<A, B>;
  return NumberOps<Real>::select(mask, Real(yes), Real(no));
}

template <class A, class B>
PULLARM_INLINE Common<A, B> min(const A& a, const B& b) {
  using Real = Common<A, B>;
  return NumberOps<Real>::min(Real(a), Real(b));
}

template <class A, class B>
PULLARM_INLINE Common<A, B> max(const A& a, const B& b) {
  using Real = Common<A, B>;
  return NumberOps<Real>::max(Real(a), Real(b));
}

/// max and + as objects, to fold with.
struct Larger {
  PULLARM_INLINE auto operator()(const auto& a, const auto& b) const { return math::max(a, b); }
};
struct Plus {
  PULLARM_INLINE auto operator()(const auto& a, const auto& b) const { return a + b; }
};

template <Number Real>
PULLARM_INLINE Real clamp(const Real& x, double low, double high) {
  return math::min(math::max(x, low), high);
}

/// a * b + c, in one instruction where the processor has it.
template <class A, class B, class C>
PULLARM_INLINE Common<Common<A, B>, C> fma(const A& a, const B& b, const C& c) {
  using Real = Common<Common<A, B>, C>;
  return NumberOps<Real>::fma(Real(a), Real(b), Real(c));
}

/// Whether the mask holds in some lane. A lane's result must not depend on the answer.
template <Number Real>
PULLARM_INLINE bool any(const Mask<Real>& mask) {
  return NumberOps<Real>::any(mask);
}

/// 1 where the mask holds and 0 elsewhere.
template <Number Real>
PULLARM_INLINE Real indicator(const Mask<Real>& mask) {
  return NumberOps<Real>::select(mask, Real(1.0), Real(0.0));
}

template <Number Real>
PULLARM_INLINE Real abs(const Real& x) {
  return NumberOps<Real>::abs(x);
}

template <Number Real>
PULLARM_INLINE Real floor(const Real& x) {
  return NumberOps<Real>::floor(x);
}

template <Number Real>
PULLARM_INLINE Real sqrt(const Real& x) {
  return NumberOps<Real>::sqrt(x);
}

template <Number Real>
PULLARM_INLINE Real log(const Real& x) {
  return NumberOps<Real>::log(x);
}

template <Number Real>
PULLARM_INLINE Real exp(const Real& x) {
  return NumberOps<Real>::exp(x);
}

/// x to the power y, for x >= 0 and y > 0.
template <Number Real>
PULLARM_INLINE Real pow(const Real& x, double y) {
  if (y == 1) return x;
  if (y == 2) return x * x;
  return NumberOps<Real>::pow(x, y);
}

/// c0 + c1 x + c2 x^2 + ...
template <Number Real, class... Higher>
PULLARM_INLINE Real polynomial(const Real& x, double c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return Real(c0);
  } else {
    return math::fma(polynomial(x, higher...), x, c0);
  }
}

}  // namespace pullarm::math
