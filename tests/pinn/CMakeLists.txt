wavecert_add_tests(pinn pinn wavecert::pinn hwy::hwy torch)
