find_package(GTest CONFIG REQUIRED)
add_compile_options(-Wall -Wextra)
