wavecert_add_tests(report compare wavecert::compare Boost::headers)
