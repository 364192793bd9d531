#include "trial.h"

#include <wavecert/params/files.h>
#include <wavecert/pinn/model_files.h>

#include <nlohmann/json.hpp>

namespace wavecert::testing {
namespace {

TEST(ImportedModel, Theorem46MatchesTheValueThatCameWithIt) {
  const auto expected = nlohmann::json::parse(read_text(source_path("tests/data/models/paper_deepxde.json"), 1 << 20));
  const Parameters paper = shipped_case("paper");
  const Trial trial(paper.problem, *pinn::load_model(source_path("tests/data/models/paper_deepxde.onnx"), 2),
                    paper.exact_solution.value_or(0.0));
  const double value = expected["bounds"]["theorem_4_6"]["value"];
  EXPECT_NEAR(log10_of(trial.bounds.theorem_4_6), std::log10(value), std::log10(1.03));
  EXPECT_GE(log10_of(trial.bounds.theorem_4_8_measured), std::log10(trial.error.h1_l2));
}

} // namespace
} // namespace wavecert::testing
