// fuzz --target=NAME CORPUS [libFuzzer's options]. Without arguments it lists the names.
#include "fuzz_targets.h"

#include <wavecert/params/files.h>
#include <wavecert/params/parallel.h>

#include <fmt/core.h>

namespace {
const wavecert::testing::FuzzTarget* chosen = nullptr;
}

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::vector<std::string> words(*arguments + 1, *arguments + *count);
  for (const auto& [name, target] : wavecert::testing::fuzz_targets())
    if (words.empty())
      fmt::print("{}\n", name);
    else if (words.size() > 1 && words[0] == "--target=" + name)
      chosen = &target;
  if (chosen == nullptr)
    std::exit(words.empty() ? 0 : 2);
  wavecert::set_thread_count(1);
  if (const std::filesystem::path corpus = words[1]; is_directory(corpus)) {
    int number = 0;
    for (const std::string& seed : chosen->seeds())
      wavecert::write_file(corpus / fmt::format("seed{}", number++), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts({data, data + size});
  return 0;
}
