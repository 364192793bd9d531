#include "fuzz_targets.h"

#include <model_files/readers.h>
#include <training/checkpoint.h>
#include <wavecert/params/files.h>
#include <wavecert/params/mesh.h>

#include <boost/crc.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <support.h>
#include <zip.h>

#include <fstream>

namespace wavecert::testing {
namespace {

std::vector<std::string> files_in(const std::string& folder, const std::string& extension) {
  std::vector<std::string> contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder)))
    if (entry.path().extension() == extension)
      contents.push_back(read_bytes(entry.path(), 1U << 24U));
  std::sort(contents.begin(), contents.end());
  return contents;
}

/// For readers that take a path. The folder holds nothing else.
std::filesystem::path as_file(const std::string& input) {
  static const ScratchFolder folder;
  std::ofstream(folder / "input", std::ios::binary) << input;
  return folder / "input";
}

void read_model(const std::string& input) {
  static const ScratchFolder empty;
  const std::vector ranges(3, Interval(0, 1));
  pinn::model_files::read_model(input, empty.path(), ranges, {{}, Activation::tanh, ""})
      ->evaluate(Points::Constant(1, 3, 0.5), JetOrder::mixed);
}

using Zip = std::unique_ptr<zip_t, int (*)(zip_t*)>;

std::string pickle_of(const std::string& archive) {
  const Zip zip(zip_open(as_file(archive).c_str(), ZIP_RDONLY, nullptr), zip_close);
  std::string pickle(archive.size(), '\0');
  zip_file_t* member = zip ? zip_fopen(zip.get(), "data.pkl", ZIP_FL_NODIR) : nullptr;
  if (member == nullptr)
    return archive;
  pickle.resize(zip_fread(member, pickle.data(), pickle.size()));
  zip_fclose(member);
  return pickle;
}

/// A checksum stops nearly all mutations of an archive, so this puts the input into a valid one as its pickle.
void read_pickle(const std::string& input) {
  static const std::string archive = read_bytes(source_path("tests/data/exported/state_dict_silu.pt"), 1U << 24U);
  const std::filesystem::path file = as_file(archive);
  {
    const Zip zip(zip_open(file.c_str(), 0, nullptr), zip_close);
    const zip_int64_t index = zip_name_locate(zip.get(), "data.pkl", ZIP_FL_NODIR);
    zip_file_replace(zip.get(), index, zip_source_buffer(zip.get(), input.data(), input.size(), 0), 0);
    zip_set_file_compression(zip.get(), index, ZIP_CM_STORE, 0);
  }
  read_model(read_bytes(file, 1U << 24U));
}

std::vector<std::string> pickle_seeds() {
  std::vector<std::string> seeds = files_in("tests/data", ".pt");
  std::transform(seeds.begin(), seeds.end(), seeds.begin(), pickle_of);
  return seeds;
}

void read_formula(const std::string& input) {
  const Formula formula = Formula::parse(input);
  formula.derivative(Variable::x1).evaluate(Points::Constant(1, 4, 0.5), Array::Constant(1, 0.5));
  Region region;
  region.sides.fill({0, 1});
  enclose(formula, region, 0.5);
  formula.text();
}

std::vector<std::string> formula_seeds() {
  return {"-x^2 + sin(pi*y) * cos(3.5e-1*t)", "abs(u)**1.5 * u / (1 + z)",
          "max(min(x1, 1 - x1), sech(t)) - log10(2 + x)", "sqrt(exp(-((x - .5)^2))) + tanh(u)^-2 * atan(erf(y))"};
}

void read_parameters(const std::string& input) {
  const ParameterFile file = ParameterFile::parse(input);
  if (file.find("Problem/Mesh file") == nullptr) // the input must not choose a file to read
    file.interpret();
}

std::vector<std::string> parameter_seeds() {
  std::vector<std::string> seeds = files_in("params/cases", ".prm");
  seeds.push_back(seeds.front() + parameter_template());
  return seeds;
}

void read_mesh(const std::string& input) {
  const std::filesystem::path file = as_file(input);
  try {
    read_gmsh(file, 2);
  } catch (const InputError&) {
    read_gmsh(file, 3);
  }
}

const pinn::fitting::Plan& small_plan() {
  static const Parameters parameters = shipped_case("initial_velocity");
  static const pinn::fitting::Plan plan(parameters.problem, parameters.network, parameters.training);
  return plan;
}

/// Puts the checksum right first, so that mutations reach the checks behind it.
void read_checkpoint(const std::string& input) {
  nlohmann::json document = nlohmann::json::parse(input, nullptr, false);
  if (document.contains("contents") && std::count(input.begin(), input.end(), '[') < 100) { // dump() recurses
    const std::string contents = document["contents"].dump();
    boost::crc_32_type crc;
    crc.process_bytes(contents.data(), contents.size());
    const std::string repaired =
        fmt::format(R"({{"kind":{},"format":{},"crc32":{},"contents":{}}})", document["kind"].dump(),
                    document["format"].dump(), crc.checksum(), contents);
    pinn::fitting::read_checkpoint(as_file(repaired), small_plan());
  } else {
    pinn::fitting::read_checkpoint(as_file(input), small_plan());
  }
}

std::vector<std::string> checkpoint_seeds() {
  pinn::fitting::State state;
  state.stage.widths = {2};
  state.stage.points = 16;
  state.history = {{0, 0.5, 2, 3}, {1, 1, 0.25, std::nullopt}};
  const pinn::Vector numbers = pinn::Vector::LinSpaced(small_plan().size_of(state.stage.widths), -1, 1);
  state.memory.loss = 0.0625;
  state.memory.gradient = numbers;
  state.memory.vectors = {numbers, numbers};
  const ScratchFolder folder;
  pinn::fitting::write_checkpoint(folder / "checkpoint", small_plan(), state, numbers);
  return {read_bytes(folder / "checkpoint", 1U << 24U)};
}

} // namespace

bool FuzzTarget::accepts(const std::string& input) const {
  try {
    read(input);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{
      {"onnx", {read_model, [] { return files_in("tests/data", ".onnx"); }}},
      {"torch_archive", {read_model, [] { return files_in("tests/data", ".pt"); }}},
      {"torch_pickle", {read_pickle, pickle_seeds}},
      {"checkpoint", {read_checkpoint, checkpoint_seeds}},
      {"formula", {read_formula, formula_seeds}},
      {"parameters", {read_parameters, parameter_seeds}},
      {"mesh", {read_mesh, [] { return files_in("tests/data", ".msh"); }}}};
  return targets;
}

} // namespace wavecert::testing
