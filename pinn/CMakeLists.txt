find_package(hwy 1.0 REQUIRED GLOBAL)
find_package(LAPACK REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(Torch REQUIRED GLOBAL)

wavecert_add_module(pinn)
target_link_libraries(wavecert_pinn PUBLIC wavecert::params
  PRIVATE Boost::headers fmt::fmt hwy::hwy LAPACK::LAPACK nlohmann_json::nlohmann_json)
# Highway compiles this file once for each instruction set, by having it include itself.
set_source_files_properties(source/kernels/kernels.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -ffp-contract=fast)

# Only source/libtorch sees LibTorch's headers. They are slow to compile, and those of PyTorch's wheel come with their
# own fmt and protobuf, which would hide the ones that we link.
get_target_property(sources wavecert_pinn SOURCES)
file(GLOB torch_sources source/libtorch/*.cc)
list(REMOVE_ITEM sources ${torch_sources})
set_target_properties(wavecert_pinn PROPERTIES SOURCES "${sources}")
add_library(wavecert_pinn_torch OBJECT ${torch_sources})
wavecert_configure(wavecert_pinn_torch)
target_include_directories(wavecert_pinn_torch PRIVATE include source)
target_link_libraries(wavecert_pinn_torch PRIVATE wavecert::params torch)
# Its time goes into LibTorch, so optimising it only slows the build.
target_compile_options(wavecert_pinn_torch PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
set_target_properties(wavecert_pinn_torch PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(wavecert_pinn PRIVATE wavecert_pinn_torch)

# A LibTorch with CUDA has enabled that language, for the cards in TORCH_CUDA_ARCH_LIST.
if(TARGET torch_cuda)
  if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # before CMake 3.25.2
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  target_sources(wavecert_pinn_torch PRIVATE source/kernels/launch.cu)
  target_compile_definitions(wavecert_pinn_torch PRIVATE WAVECERT_WITH_CUDA)
endif()

# Model files. ONNX's CMake package would define targets that LibTorch's may define too, and libzip's needs its tools.
find_package(PkgConfig REQUIRED)
pkg_check_modules(model_libraries REQUIRED IMPORTED_TARGET GLOBAL libzip protobuf)
find_library(WAVECERT_ONNX_LIBRARY onnx_proto REQUIRED)
find_path(WAVECERT_ONNX_INCLUDE_DIR onnx/onnx_pb.h REQUIRED)
target_include_directories(wavecert_pinn SYSTEM PRIVATE ${WAVECERT_ONNX_INCLUDE_DIR})
target_compile_definitions(wavecert_pinn PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
target_link_libraries(wavecert_pinn PRIVATE ${WAVECERT_ONNX_LIBRARY} PkgConfig::model_libraries)
