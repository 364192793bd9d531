find_package(hwy 1.0 REQUIRED GLOBAL)

wavecert_add_module(pinn)
target_link_libraries(wavecert_pinn PUBLIC wavecert::params PRIVATE Boost::headers fmt::fmt hwy::hwy)
# Highway compiles this file once for each instruction set, by having it include itself.
set_source_files_properties(source/kernels/kernels.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -ffp-contract=fast)
