find_package(Boost 1.74 REQUIRED CONFIG GLOBAL)
find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)

wavecert_add_module(params)
target_link_libraries(wavecert_params PUBLIC Eigen3::Eigen PRIVATE Boost::headers fmt::fmt TBB::tbb ${CMAKE_DL_LIBS})
# Eigen picks its allocator by -march. Fixing it lets arrays pass between code built with different flags.
target_compile_definitions(wavecert_params PUBLIC EIGEN_MAX_ALIGN_BYTES=64 EIGEN_MAX_STATIC_ALIGN_BYTES=16)
