add_executable(benchmark benchmark.cc)
wavecert_configure(benchmark)
target_link_libraries(benchmark PRIVATE wavecert_test_support wavecert::fem wavecert::pinn)
