// Files from real exporters, against the figures that make_exported.py stored with them.
#include "model_support.h"

#include <nlohmann/json.hpp>

namespace wavecert::testing {
namespace {

Table table_from(const nlohmann::json& rows) {
  Table table(rows.size(), rows[0].size());
  for (Index i = 0; i < table.rows(); ++i)
    for (Index j = 0; j < table.cols(); ++j)
      table(i, j) = rows[i][j].get<double>();
  return table;
}

const nlohmann::json& figures() {
  static const nlohmann::json all = nlohmann::json::parse(bytes_of(exported("figures.json")));
  return all;
}

std::vector<std::string> exported_onnx_files() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(exported("")))
    if (entry.path().extension() == ".onnx")
      names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

class Exported : public ::testing::TestWithParam<std::string> {
protected:
  static bool is_one_of(std::initializer_list<const char*> models) {
    return std::ranges::any_of(models, [](const char* model) { return GetParam().starts_with(model); });
  }

  const std::shared_ptr<const pinn::Network> network = pinn::load_model(exported(GetParam()), unit_square());
  const Points points = table_from(figures().at("points"));
};

TEST_P(Exported, HasTheDerivativesOfAutograd) {
  // Exporters round constants such as pi, and the epsilon of a normalisation, to single precision.
  const double tolerance = GetParam().ends_with("f32.onnx") ? 2e-6 : is_one_of({"skip", "batch_norm"}) ? 1e-9 : 1e-13;
  const Table expected = table_from(figures().at(GetParam()).at("jets"));
  for (const JetOrder order : {JetOrder::velocity, JetOrder::first, JetOrder::second, JetOrder::mixed}) {
    const Table actual = jet_table(*network, points, order);
    EXPECT_LT(relative_difference(actual, expected.leftCols(actual.cols())), tolerance);
  }
  if (const nlohmann::json& entry = figures().at(GetParam()); entry.contains("runtime")) {
    const Table runtime = table_from(nlohmann::json::array({entry["runtime"]})).transpose();
    const Array values = network->evaluate(points, JetOrder::velocity).value;
    EXPECT_LT(relative_difference(values.head(runtime.rows()), runtime),
              GetParam().ends_with("f32.onnx") ? 1e-5 : 1e-13);
  }
}

TEST_P(Exported, IsAPerceptronIfItHasThatForm) {
  EXPECT_EQ(network->perceptron() != nullptr, is_one_of({"activations", "adaptive", "batch_norm", "constrained",
                                                         "fourier", "jax", "keras", "named_inputs", "side_file"}));
}

TEST_P(Exported, NamesItsKink) {
  std::optional<std::string> expected;
  for (const auto& [model, kink] : {std::pair{"relu", "ReLU"}, {"elu", "ELU"}, {"clipped", "Where"}})
    if (is_one_of({model}))
      expected = kink;
  EXPECT_EQ(network->kink(), expected);
}

TEST_P(Exported, GivesEachPointOfALargeBatchItsOwnValue) {
  const Points many = random_points(unit_square(), 2100);
  const Table all = jet_table(*network, many);
  for (const Index row : {0, 33, 2099})
    EXPECT_LT(relative_difference(jet_table(*network, many.row(row)), all.row(row)), 1e-14);
}

INSTANTIATE_TEST_SUITE_P(Onnx, Exported, ::testing::ValuesIn(exported_onnx_files()),
                         [](const auto& test) { return std::filesystem::path(test.param).stem().string(); });

TEST(TorchFiles, HaveTheDerivativesOfAutograd) {
  for (const auto& [name, activation] :
       {std::pair{"state_dict_silu.pt", Activation::silu}, {"checkpoint_tanh.pt", Activation::tanh}}) {
    const auto network = pinn::load_model(exported(name), 2, {{}, activation, ""});
    EXPECT_LT(relative_difference(jet_table(*network, table_from(figures().at("points"))),
                                  table_from(figures().at(name).at("jets"))),
              1e-13)
        << name;
  }
}

} // namespace
} // namespace wavecert::testing
