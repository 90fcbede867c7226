add_executable(readme_sample readme.cpp)
target_link_libraries(readme_sample PRIVATE anyfft)
add_test(NAME docs-readme COMMAND readme_sample)
set_tests_properties(docs-readme PROPERTIES PASS_REGULAR_EXPRESSION "^\\(307200,-?0\\)")

add_executable(docs_samples samples_test.cpp)
target_link_libraries(docs_samples PRIVATE anyfft anyfft_verify GTest::gtest_main ${CMAKE_DL_LIBS})
add_test(NAME docs-samples COMMAND docs_samples)

anyfft_pytest(docs-pages ${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py)
if(ANYFFT_CLI AND ANYFFT_PYTHON)
  anyfft_pytest(docs-runnable ${CMAKE_CURRENT_SOURCE_DIR}/test_runnable.py)
endif()
