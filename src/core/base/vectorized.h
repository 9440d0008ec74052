#pragma once

namespace sketch {

// vectorized(work) calls work(). On x86-64 it is compiled twice, with all that it calls inline:
// for any processor, and for those with AVX2 and the bit instructions. One source gives both
// paths, so they give the same bytes.
#if defined(__x86_64__) && !defined(SKETCH_PORTABLE)

template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto run_with_avx2(Work work) {
  return work();
}

template <class Work>
auto vectorized(Work work) {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  return has_avx2 ? run_with_avx2(work) : work();
}

#else

template <class Work>
auto vectorized(Work work) {
  return work();
}

#endif

}  // namespace sketch
