// Small graphs in ONNX's text syntax: operators against closed forms, and everything that must be refused.
#include "model_support.h"

#include <fmt/core.h>
#include <onnx/defs/parser.h>

namespace wavecert::testing {
namespace {

class OnnxText : public ::testing::Test {
protected:
  /// The graph may use x, y and t, the columns of p, and the constants that are declared here.
  static onnx::ModelProto parse(const std::string& nodes, const std::string& inputs = "double[n,3] p") {
    const std::string text =
        fmt::format("<ir_version: 8, opset_import: [\"\": 17]> graph ({}) => (double[n,1] u) "
                    "<double[1] half = {{0.5}}, double[3] k = {{1, 2, 3}}, double[3,1] column = {{1, 2, 3}}, int64[1] "
                    "zero = {{0}}, "
                    "int64[1] one = {{1}}, int64[1] two = {{2}}, int64[1] last = {{-1}}> {{ {} {} }}",
                    inputs, inputs.ends_with(" p") ? "x, y, t = Split<axis = 1>(p)" : "", nodes);
    onnx::ModelProto model;
    const auto status = onnx::OnnxParser::Parse(model, text.c_str());
    EXPECT_TRUE(status.IsOK()) << status.ErrorMessage();
    return model;
  }

  std::shared_ptr<const pinn::Network> load(const onnx::ModelProto& model) const {
    write_file(folder / "model.onnx", model.SerializeAsString());
    return pinn::load_model(folder / "model.onnx", unit_square());
  }

  void expect_formula(const onnx::ModelProto& model, const std::string& formula, const std::string& kink = "") const {
    SCOPED_TRACE(formula);
    const auto network = load(model);
    const Points points = random_points(unit_square(), 40);
    const Table expected = jet_table(FormulaField(Formula::parse(formula), 2), points);
    EXPECT_LT(relative_difference(jet_table(*network, points), expected), 1e-13);
    EXPECT_EQ(network->kink().has_value(), !kink.empty());
    EXPECT_THAT(network->kink().value_or(""), ::testing::HasSubstr(kink));
  }

  void expect_refusal(const onnx::ModelProto& model, const std::string& cause) const {
    EXPECT_THAT([&] { load(model); }, fails_with<InputError>("model.onnx", cause));
  }

  const ScratchFolder folder;
};

TEST_F(OnnxText, SmoothOperatorsMatchTheirClosedForms) {
  for (const auto& [nodes, formula] : std::initializer_list<std::pair<const char*, const char*>>{
           {"q = Pow(p, k) u = ReduceSum(q, one)", "x + y^2 + t^3"},
           {"a = Add(x, half) u = Pow(a, t)", "(x + 0.5)^t"},
           {"a = Add(p, half) u = ReduceL2<axes = [1]>(a)", "sqrt((x + 0.5)^2 + (y + 0.5)^2 + (t + 0.5)^2)"},
           {"a = Mul(x, half) u = Atanh(a)", "log((1 + x/2) / (1 - x/2)) / 2"},
           {"a = Mul(x, t) u = Swish<alpha = 2.0>(a)", "x*t / (1 + exp(-2*x*t))"},
           {"u = Sum(x, y, half)", "x + y + 0.5"},
           {"u = Identity(half)", "0.5"},
           {"u = Identity(t)", "t"},
           {"a = Unsqueeze(p, one) u = Gemm(a, column)", "x + 2*y + 3*t"},
           {"u = Gemm<alpha = 2.0, beta = 0.5, transA = 1, transB = 1>(column, p, half)", "2*(x + 2*y + 3*t) + 0.25"},
           {"a = Unsqueeze(p, one) b = Unsqueeze(p, two) c = MatMul(a, b) u = Flatten(c)", "x^2 + y^2 + t^2"},
           {"a = Sin(p) u = Einsum<equation = \"...i,...i->...\">(p, a)", "x*sin(x) + y*sin(y) + t*sin(t)"},
           {"r = Concat<axis = 0>(one, two) a = Tile(p, r) i = Add(two, two) u = Gather<axis = 1>(a, i)", "y"},
           {"e = Add(two, two) i = Range(one, e, one) w = CastLike(i, p) u = MatMul(p, w)", "x + 2*y + 3*t"},
           {"a = Slice(p, last, zero, one, last) b = Slice(k, zero, two) u = MatMul(a, b)", "t + 2*y"},
           {"a = Mul(p, k) s = Softmax(a) u = Gather<axis = 1>(s, last)", "exp(3*t) / (exp(x) + exp(2*y) + exp(3*t))"},
           {"a, mask = Dropout(x) u = Where(mask, a, y)", "x"},
           {"a = Add(x, half) u = Relu(a)", "x + 0.5"},
           {"c = Equal(one, two) u = If<then_branch = a () => (double[n,1] v) { v = Sin(x) }, "
            "else_branch = b () => (double[n,1] w) { w = Exp(t) }>(c)",
            "exp(t)"}})
    expect_formula(parse(nodes), formula);
}

TEST_F(OnnxText, OperatorsWithKinksEvaluateAndAreNamed) {
  for (const auto& [nodes, formula, kink] : std::initializer_list<std::array<const char*, 3>>{
           {"u = Relu(a)", "max(x - t, 0)", "ReLU"},
           {"u = PRelu(a, half)", "max(x - t, (x - t)/2)", "PReLU"},
           {"u = Abs(a)", "abs(x - t)", "Abs"},
           {"u = Sign(a)", "sign(x - t)", "Sign"},
           {"u = Softsign(a)", "(x - t) / (1 + abs(x - t))", "Softsign"},
           {"u = Celu<alpha = 2.0>(a)", "max(x - t, 0) + 2*(exp(min(x - t, 0)/2) - 1)", "CELU"},
           {"u = Selu<alpha = 2.0, gamma = 3.0>(a)", "3*max(x - t, 0) + 6*(exp(min(x - t, 0)) - 1)", "SELU"},
           {"u = HardSigmoid<alpha = 2.0>(a)", "max(0, min(1, 2*(x - t) + 0.5))", "HardSigmoid"},
           {"s = Mul(a, k) v = HardSwish(s) u = Gather<axis = 1>(v, two)", "3*(x - t)*((x - t)/2 + 0.5)", "HardSwish"},
           {"u = Min(x, y, t)", "min(x, min(y, t))", "Min"},
           {"u = ReduceMax<axes = [1]>(p)", "max(x, max(y, t))", "ReduceMax"},
           {"u = Clip(x, half)", "max(x, 0.5)", "Clip"},
           {"u = Pow(x, half)", "sqrt(x)", "fractional"},
           {"u = Sqrt(t)", "sqrt(t)", "Sqrt"},
           {"u = Div(y, a)", "y / (x - t)", "Div"},
           {"c = LessOrEqual(x, t) u = Cast<to = 11>(c)", "(1 + sign(t - x))/2", "LessOrEqual"},
           // Its residuals vanish almost everywhere, yet it solves no wave equation.
           {"b = Relu(a) c = Min(y, b) d = Tanh(c) u = Mul(d, half)", "tanh(min(y, max(x - t, 0)))/2", "Min"}})
    expect_formula(parse(std::string("a = Sub(x, t) ") + nodes), formula, kink);
}

TEST_F(OnnxText, AKinkThatTheOutputDoesNotUseIsIgnored) {
  expect_formula(parse("a = Sub(x, t) b = Abs(a) c = Concat<axis = 1>(b, y) d = Sin(c) u = Gather<axis = 1>(d, one)"),
                 "sin(y)");
}

TEST_F(OnnxText, NotANumberIsNotHiddenByABranch) {
  const auto network = load(parse("a = Sub(x, half) b = Sqrt(a) u = Max(b, t)"));
  EXPECT_TRUE(std::isnan(network->evaluate(Points::Constant(1, 3, 0.25), JetOrder::velocity).value[0]));
}

TEST_F(OnnxText, InputsMayComeInAnyGrouping) {
  expect_formula(parse("a = Mul(b, d) u = Add(a, c)", "float[n] b, float[n] c, float[n] d"), "x*t + y");
  expect_formula(parse("a = Mul(x, t) u = Add(a, y)", "double t, double y, double x"), "x*t + y");
  expect_formula(parse("a, b = Split<axis = 1>(r) c = Mul(a, t) u = Add(c, b)", "double[n,1] t, double[n,2] r"),
                 "x*t + y");
  expect_formula(parse("u = MatMul(q, k)", "double[1,3] q"), "x + 2*y + 3*t");
  expect_formula(parse("u = MatMul(q, k)", "double[n,m] q"), "x + 2*y + 3*t");
}

TEST_F(OnnxText, ModelsThatMixPointsAreRefused) {
  for (const char* nodes :
       {"m = ReduceMean<axes = [0]>(x) u = Sub(x, m)", "m = Slice(x, zero, one, zero) u = Sub(x, m)",
        "m = Transpose(x) u = Add(x, m)", "m = Transpose(x) u = MatMul(m, y)", "u = Concat<axis = 0>(x, y)",
        "s = Shape(x) n = Gather(s, zero) f = Cast<to = 11>(n) u = Div(x, f)"})
    expect_refusal(parse(nodes), "treats each point alone");
  expect_refusal(parse("u = Add(x, column)", "double[3,3] p"), "treats each point alone");
  expect_refusal(parse("u = Reshape(p, last)"), "merges the batch");
}

TEST_F(OnnxText, FaultsAreNamed) {
  expect_refusal(parse("u = Floor(x)"), "operator Floor");
  expect_refusal(parse("u = other.Tanh(x)"), "operator other.Tanh");
  expect_refusal(parse("u = Sin(q)", "double[n,2] q"),
                 "takes 2 inputs for each point, but the problem has 3 (x, y, t)");
  expect_refusal(parse("u = Sin(p)"), "returns 3 numbers");
  expect_refusal(parse("u = Sin(v)"), "'v' is used before");
  expect_refusal(parse("u = MatMul(x, column)"), "take 3 inputs, but it is given 1");
  expect_refusal(parse("a = Neg(half) b = Sqrt(a) u = Mul(x, b)"), "NaN or infinity");
  expect_refusal(parse("c = Equal(one, one) u = Dropout(x, half, c)"), "training mode");
  expect_refusal(parse("u = Cast<to = 7>(x)"), "whole number");
  write_file(folder / "model.onnx", bytes_of(exported("relu_script_f64.onnx")).substr(0, 500));
  EXPECT_THAT([&] { pinn::load_model(folder / "model.onnx", 2); }, fails_with<InputError>("truncated"));
}

TEST_F(OnnxText, WeightsThatAreNotFiniteAreRefused) {
  for (const double weight : {std::nan(""), HUGE_VAL}) {
    onnx::ModelProto model = parse("u = MatMul(p, k)");
    model.mutable_graph()->mutable_initializer(1)->set_double_data(2, weight);
    expect_refusal(model, "the tensor 'k': it holds NaN or infinity");
  }
}

TEST_F(OnnxText, SizesAreLimited) {
  const auto expanded = [](const std::string& size, const std::string& then) {
    return parse(fmt::format("s = Constant<value = int64[1] {{{}}}>() a = Expand(x, s) {}", size, then));
  };
  expect_refusal(expanded("1000000000000", "u = Sin(a)"), "the limit is 20000000 entries");
  expect_refusal(expanded("1000001", "u = Neg(a)"), "more than 1000000 values");
  expect_refusal(expanded("50000", "u = ReduceSum(a, one)"), "too wide");

  // Each function calls the one before twice, or itself.
  onnx::ModelProto model = parse("u = own.F30(x)");
  for (int level = 0; level <= 30; ++level) {
    const std::string call = level == 0 ? "Identity" : fmt::format("own.F{}", level - 1);
    const std::string text = fmt::format("<domain: \"own\"> F{0} (a) => (c) {{ b = {1}(a) c = {1}(b) }}", level, call);
    ASSERT_TRUE(onnx::OnnxParser::Parse(*model.add_functions(), text.c_str()).IsOK());
  }
  expect_refusal(model, "more than 100000 nodes");
  model.mutable_functions(30)->mutable_node(0)->set_op_type("F30");
  expect_refusal(model, "nested more than");
}

TEST_F(OnnxText, AFunctionIsNotTakenForWhatItsNameClaims) {
  onnx::ModelProto model = parse("u = wavecert.Cos(x)");
  ASSERT_TRUE(
      onnx::OnnxParser::Parse(*model.add_functions(), "<domain: \"wavecert\"> Cos (a) => (b) { b = Exp(a) }").IsOK());
  expect_formula(model, "exp(x)");
}

TEST_F(OnnxText, SideFilesComeFromTheModelsFolderOnly) {
  const auto with_side_file = [](const std::string& location) {
    onnx::ModelProto model = parse("u = MatMul(p, k)");
    onnx::TensorProto& weights = *model.mutable_graph()->mutable_initializer(1);
    weights.set_data_location(onnx::TensorProto::EXTERNAL);
    weights.add_external_data()->set_key("location");
    weights.mutable_external_data(0)->set_value(location);
    return model;
  };
  const std::array<double, 3> weights{4, 5, 6};
  const std::string_view bytes(reinterpret_cast<const char*>(weights.data()), sizeof weights);
  const ScratchFolder other;
  write_file(other / "weights", bytes);
  std::filesystem::create_directory(folder / "my data");
  write_file(folder / "my data/weights", bytes);
  write_file(folder / "short", bytes.substr(1));
  std::filesystem::create_symlink(other / "weights", folder / "link");
  std::filesystem::create_directory_symlink(other.path(), folder / "linked");

  expect_formula(with_side_file("my data/weights"), "4*x + 5*y + 6*t");
  for (const std::filesystem::path& location :
       {other / "weights", std::filesystem::relative(other / "weights", folder.path()), {"link"}, {"linked/weights"}})
    expect_refusal(with_side_file(location), "outside the model's folder");
  expect_refusal(with_side_file("absent"), "'absent' is missing");
  expect_refusal(with_side_file("short"), "side file is truncated");
}

} // namespace
} // namespace wavecert::testing
