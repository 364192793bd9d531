// Compiled and never run: it keeps the kernels' pointwise mathematics free of anything that a GPU lacks.
#define WAVECERT_POINTWISE __device__ inline

using Number = double;

WAVECERT_POINTWISE Number number(double value) {
  return value;
}
WAVECERT_POINTWISE Number load(const double* address) {
  return *address;
}
WAVECERT_POINTWISE void store(Number value, double* address) {
  *address = value;
}
WAVECERT_POINTWISE Number tanh_of(Number z) {
  return tanh(z);
}
WAVECERT_POINTWISE Number sin_of(Number z) {
  return sin(z);
}
WAVECERT_POINTWISE Number cos_of(Number z) {
  return cos(z);
}
WAVECERT_POINTWISE Number exp_of(Number z) {
  return exp(z);
}
WAVECERT_POINTWISE Number erf_of(Number z) {
  return erf(z);
}
WAVECERT_POINTWISE Number softplus_of(Number z) {
  return fmax(z, 0.0) + log1p(exp(-fabs(z)));
}

#include "kernels/pointwise.inc"

__global__ void through_one_neuron(double* z, double* h, const double* s, long points, int directions) {
  const long point = threadIdx.x;
  const Slopes sigma = tanh_slopes(z[point]);
  push_operator(sigma.first, sigma.second, z + point, h + point, points, directions, s + point, points);
  pull_operator(sigma.first, sigma.second, sigma.third, h + point, z + point, points, directions, s + point, points);
}
