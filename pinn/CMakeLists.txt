find_package(hwy 1.0 REQUIRED GLOBAL)
find_package(LAPACK REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(Torch REQUIRED GLOBAL)

wavecert_add_module(pinn)
target_link_libraries(wavecert_pinn PUBLIC wavecert::params
  PRIVATE Boost::headers fmt::fmt hwy::hwy LAPACK::LAPACK nlohmann_json::nlohmann_json torch)
# Highway compiles this file once for each instruction set, by having it include itself.
set_source_files_properties(source/kernels/kernels.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -ffp-contract=fast)
# Its time goes into LibTorch, so optimising it only slows the build.
set_source_files_properties(source/torch_network.cc PROPERTIES COMPILE_OPTIONS -O1)

# Model files. ONNX's CMake package would define targets that LibTorch's may define too, and libzip's needs its tools.
find_package(PkgConfig REQUIRED)
pkg_check_modules(model_libraries REQUIRED IMPORTED_TARGET GLOBAL libzip protobuf)
find_library(WAVECERT_ONNX_LIBRARY onnx_proto REQUIRED)
find_path(WAVECERT_ONNX_INCLUDE_DIR onnx/onnx_pb.h REQUIRED)
target_include_directories(wavecert_pinn SYSTEM PRIVATE ${WAVECERT_ONNX_INCLUDE_DIR})
target_compile_definitions(wavecert_pinn PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
target_link_libraries(wavecert_pinn PRIVATE ${WAVECERT_ONNX_LIBRARY} PkgConfig::model_libraries)
