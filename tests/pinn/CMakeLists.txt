wavecert_add_tests(pinn pinn wavecert::pinn hwy::hwy torch)

find_program(WAVECERT_NVCC nvcc PATHS /usr/local/cuda/bin)
if(WAVECERT_NVCC)
  add_test(NAME pinn_pointwise_on_cuda COMMAND ${WAVECERT_NVCC} -ptx -I${PROJECT_SOURCE_DIR}/pinn/source
    ${CMAKE_CURRENT_SOURCE_DIR}/pointwise.cu -o pointwise.ptx)
endif()
