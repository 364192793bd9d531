// A quick, seeded stand-in for tests/fuzz/run: damaged input is read or refused, and nothing else happens.
#include "model_support.h"

#include <fuzz_targets.h>

#include <random>

namespace wavecert::testing {
namespace {

std::string mutated(std::string input, std::mt19937& generator) {
  for (unsigned changes = 1 + generator() % 2; changes > 0 && !input.empty(); --changes) {
    const std::size_t at = generator() % input.size(), other = generator() % input.size(), length = 1 + generator() % 8;
    switch (generator() % 6) {
    case 0: input.erase(at, length); break;
    case 1: input.insert(at, input.substr(other, length)); break;
    case 2: input[at] = input[other]; break;
    case 3: input[at] = static_cast<char>(generator()); break;
    default: input[at] = static_cast<char>(input[at] + generator() % 5 - 2);
    }
  }
  return input;
}

TEST(Mutations, AreReadOrRefused) {
  for (const auto& [name, target] : fuzz_targets()) {
    const std::vector<std::string> seeds = target.seeds();
    ASSERT_FALSE(seeds.empty()) << name;
    std::mt19937 generator(1);
    const int count = name == "onnx" ? 5000 : 300;
    int accepted = 0;
    for (int k = 0; k < count; ++k)
      EXPECT_NO_THROW(accepted += target.accepts(mutated(seeds[k % seeds.size()], generator))) << name << ' ' << k;
    EXPECT_GT(accepted, 0) << name;
    EXPECT_LT(accepted, count) << name;
  }
}

} // namespace
} // namespace wavecert::testing
