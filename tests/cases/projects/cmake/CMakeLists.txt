cmake_minimum_required(VERSION 3.18)
project(signals LANGUAGES Fortran)

add_library(signals src/moments.f90 src/moments_impl.f90 src/filters.F90)
target_compile_definitions(signals PRIVATE PERIODIC)

enable_testing()
add_executable(test_signals tests/test_signals.f90)
target_link_libraries(test_signals signals)
add_test(NAME signals COMMAND test_signals)
