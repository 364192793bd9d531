#include "model_support.h"

namespace wavecert::testing {
namespace {

const std::filesystem::path deepxde_checkpoint = source_path("tests/data/models/paper_deepxde.pt");
const NetworkOptions with_tanh{{}, Activation::tanh, ""};

TEST(TorchFiles, DeepXdeCheckpointAgreesWithItsOnnxFile) {
  const Points points = random_points(unit_square(), 50);
  const auto onnx = pinn::load_model(source_path("tests/data/models/paper_deepxde.onnx"), 2);
  EXPECT_EQ(relative_difference(jet_table(*pinn::load_model(deepxde_checkpoint, 2, with_tanh), points),
                                jet_table(*onnx, points)),
            0);
}

TEST(TorchFiles, TheActivationIsNeverGuessed) {
  EXPECT_THAT([] { pinn::load_model(deepxde_checkpoint, 2); },
              fails_with<InputError>("paper_deepxde.pt", "Network/Activation", "transform", "onnx"));
}

TEST(TorchFiles, AnActivationWithAKinkIsNotTakenForAMisspelling) {
  EXPECT_THAT([] { parameters_with({"Network/Activation=ReLU"}); },
              fails_with<InputError>("'ReLU' has a kink", "ONNX"));
  EXPECT_EQ(parameters_with({"Network/Activation=swish"}).network.activation, Activation::silu);
}

TEST(TorchFiles, WhatIsAmbiguousOrNotPlainIsRefused) {
  for (const auto& [name, cause] : {std::pair{"whole_module.pt", "never run"},
                                    {"legacy.pt", "before 1.6"},
                                    {"two_networks.pt", "'average' and 'model'"},
                                    {"extra_tensor.pt", "'frequencies'"},
                                    {"final_activation.pt", "'5' comes after the last"},
                                    {"uneven.pt", "unevenly"},
                                    {"diverged.pt", "'2.bias': it holds NaN"},
                                    {"unordered.pt", "give their order"}})
    EXPECT_THAT([file = exported(name)] { pinn::load_model(file, 2, with_tanh); }, fails_with<InputError>(name, cause));
  EXPECT_THAT([] { pinn::load_model(deepxde_checkpoint, 1, with_tanh); },
              fails_with<InputError>("takes 3 inputs", "x, t"));
}

TEST(TorchFiles, DamageIsNoticed) {
  const ScratchFolder folder;
  const auto load = [&] { pinn::load_model(folder / "model.pt", 2, with_tanh); };
  std::string bytes = bytes_of(deepxde_checkpoint);
  write_file(folder / "model.pt", bytes.substr(0, bytes.size() - 100));
  EXPECT_THAT(load, fails_with<InputError>("truncated"));
  bytes[bytes.size() / 2] ^= 1; // inside the largest matrix
  write_file(folder / "model.pt", bytes);
  EXPECT_THAT(load, fails_with<InputError>("linears.1.weight", "damaged"));
}

TEST(InputOrder, MovesTheCoordinates) {
  const Points points = random_points(unit_square(), 20);
  const Points time_first = points(Eigen::all, std::array{2, 0, 1});
  for (const std::filesystem::path& file :
       {deepxde_checkpoint, exported("constrained_script_f64.onnx"), exported("gated_script_f64.onnx")}) {
    const Jets moved = pinn::load_model(file, 2, {{}, Activation::tanh, "T, x,y"})->evaluate(points, JetOrder::first);
    const Jets plain = pinn::load_model(file, 2, with_tanh)->evaluate(time_first, JetOrder::first);
    EXPECT_LT(relative_difference(moved.value, plain.value), 1e-13);
    EXPECT_LT(relative_difference(moved.time, plain.gradient.col(0)), 1e-13);
    for (const char* order : {"t, x", "t, x, x", "t, x, z", "t, x, y, w"})
      EXPECT_THAT(
          [&] {
            pinn::load_model(file, 2, {{}, Activation::tanh, order});
          },
          fails_with<InputError>("Network/Input order", "x, y, t"));
  }
}

} // namespace
} // namespace wavecert::testing
