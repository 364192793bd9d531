# LibTorch may hide fmt's headers behind its own, so these tests do without fmt.
wavecert_add_tests(pinn pinn wavecert::pinn hwy::hwy torch)

add_executable(loss_benchmark benchmark/loss_benchmark.cc)
wavecert_configure(loss_benchmark)
target_compile_options(loss_benchmark PRIVATE -O1)
target_include_directories(loss_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/pinn/source)
target_link_libraries(loss_benchmark PRIVATE wavecert_test_support wavecert::pinn)

# Where LibTorch has no CUDA, the kernels are no part of the build. They must compile all the same.
find_program(WAVECERT_NVCC nvcc PATHS /usr/local/cuda/bin)
if(WAVECERT_NVCC AND NOT TARGET torch_cuda)
  add_test(NAME pinn_kernels_compile_for_cuda COMMAND ${WAVECERT_NVCC} -std=c++20
    --Werror all-warnings -I${PROJECT_SOURCE_DIR}/pinn/source -I${PROJECT_SOURCE_DIR}/params/include
    -isystem $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>
    -c ${PROJECT_SOURCE_DIR}/pinn/source/kernels/launch.cu -o launch.o)
endif()
