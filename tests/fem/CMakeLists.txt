wavecert_add_tests(fem fem wavecert::fem)

# The tests of the distributed solver are part of the same program, and run only under an MPI launcher.
find_program(MPIEXEC_EXECUTABLE NAMES mpirun mpiexec REQUIRED)
foreach(ranks 2 3)
  add_test(NAME fem_${ranks}_ranks COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_fem> --gtest_filter=Ranks.*)
  set_tests_properties(fem_${ranks}_ranks PROPERTIES TIMEOUT 300 PROCESSORS ${ranks} ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;OMPI_MCA_mpi_yield_when_idle=1")
endforeach()
