// The mathematics of one neuron at one point, for every processor. The file that includes it, once for each
// instruction set, first defines:
//   WAVECERT_POINTWISE   the qualifiers of a function, such as `__device__ inline`
//   Number               a double or a vector of doubles, with + - * /
//   number, load, store, tanh_of, sin_of, cos_of, exp_of, erf_of, softplus_of
// A neuron's channels lie `stride` doubles apart.

/// An activation σ and its derivatives.
struct Slopes {
  Number value, first, second, third;
};

WAVECERT_POINTWISE Slopes tanh_slopes(Number z) {
  const Number value = tanh_of(z);
  const Number first = number(1) - value * value;
  return {value, first, number(-2) * value * first, first * (number(4) - number(6) * first)};
}

WAVECERT_POINTWISE Slopes sin_slopes(Number z) {
  const Number sine = sin_of(z), cosine = cos_of(z);
  return {sine, cosine, number(0) - sine, number(0) - cosine};
}

WAVECERT_POINTWISE Slopes sigmoid_slopes(Number z) {
  const Slopes half = tanh_slopes(number(0.5) * z);
  return {number(0.5) + number(0.5) * half.value, number(0.25) * half.first, number(0.125) * half.second,
          number(0.0625) * half.third};
}

WAVECERT_POINTWISE Slopes silu_slopes(Number z) {
  const Slopes gate = sigmoid_slopes(z);
  return {z * gate.value, gate.value + z * gate.first, number(2) * gate.first + z * gate.second,
          number(3) * gate.second + z * gate.third};
}

WAVECERT_POINTWISE Slopes gelu_slopes(Number z) {
  const Number distribution = number(0.5) + number(0.5) * erf_of(number(0.70710678118654752440) * z);
  const Number density = number(0.39894228040143267794) * exp_of(number(-0.5) * z * z);
  return {z * distribution, distribution + z * density, density * (number(2) - z * z),
          density * z * (z * z - number(4))};
}

WAVECERT_POINTWISE Slopes softplus_slopes(Number z) {
  const Slopes gate = sigmoid_slopes(z);
  return {softplus_of(z), gate.value, gate.first, gate.second};
}

/// A second derivative of σ(z), from the same derivative of z and the product of the two first derivatives.
WAVECERT_POINTWISE Number chain_second(Number first, Number second, Number curvature, Number product) {
  return first * curvature + second * product;
}

/// The channels of h = σ(z) for an operator K = Σ s_j ∂_j² + b·∇: the value (set by the caller), K h, then ∂_j h.
/// `s` holds the coefficients, `s_stride` apart.
WAVECERT_POINTWISE void push_operator(Number first, Number second, const double* z, double* h, long stride,
                                      int directions, const double* s, long s_stride) {
  Number squares = number(0);
  for (int j = 0; j < directions; ++j) {
    const Number slope = load(z + (2 + j) * stride);
    squares = squares + load(s + j * s_stride) * slope * slope;
    store(first * slope, h + (2 + j) * stride);
  }
  store(chain_second(first, second, load(z + stride), squares), h + stride);
}

/// The adjoint of push_operator and of the value: replaces the channels of z by the derivatives of the residual with
/// respect to them, given those with respect to h.
WAVECERT_POINTWISE void pull_operator(Number first, Number second, Number third, const double* h_adjoint, double* z,
                                      long stride, int directions, const double* s, long s_stride) {
  const Number operator_adjoint = load(h_adjoint + stride);
  const Number twice = number(2) * second * operator_adjoint;
  Number squares = number(0), products = operator_adjoint * load(z + stride);
  for (int j = 0; j < directions; ++j) {
    const Number slope = load(z + (2 + j) * stride), adjoint = load(h_adjoint + (2 + j) * stride);
    const Number scaled = load(s + j * s_stride) * slope;
    squares = squares + scaled * slope;
    products = products + adjoint * slope;
    store(first * adjoint + twice * scaled, z + (2 + j) * stride);
  }
  store(first * load(h_adjoint) + second * products + third * squares * operator_adjoint, z);
  store(first * operator_adjoint, z + stride);
}
