// Clang instantiates constexpr members at once, so in C++20 it rejects LibTorch 1.13's vectors of incomplete types.
// clang-tidy therefore reads <vector> without constexpr, which none of our code needs.
#pragma once
#pragma clang system_header

#include <algorithm>
#include <memory>
#include <string>

#pragma push_macro("_GLIBCXX20_CONSTEXPR")
#undef _GLIBCXX20_CONSTEXPR
#define _GLIBCXX20_CONSTEXPR
#define __fill_a1 fill_bits // <algorithm> has declared it constexpr
#include <vector>
#undef __fill_a1
#pragma pop_macro("_GLIBCXX20_CONSTEXPR")
