// All that nvcc compiles. It includes nothing of LibTorch, so it also compiles where LibTorch has no CUDA.
#define EIGEN_NO_CUDA
#include "kernels/elements.h"

namespace wavecert::pinn::elements {

template <class Body>
__global__ void each_element(Body body) {
  const long element = static_cast<long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (element < body.size())
    body(element);
}

template <class Body>
const char* launch(const Body& body, void* stream) {
  constexpr unsigned threads = 256;
  const auto blocks = static_cast<unsigned>((body.size() + threads - 1) / threads);
  each_element<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(body);
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

template const char* launch(const Push&, void*);
template const char* launch(const Pull&, void*);
template const char* launch(const Columns&, void*);

} // namespace wavecert::pinn::elements
