# Gives the targets zoctree::static and zoctree::shared to a project that calls add_subdirectory on
# this folder. Built by itself, it also makes the examples and the tests.
cmake_minimum_required(VERSION 3.21)
project(zoctree LANGUAGES C)

set(ZOCTREE_LIBRARY_DIR "" CACHE PATH "The folder of libraries that are built already; if empty, Cargo builds them")

set(folder "${ZOCTREE_LIBRARY_DIR}")
if(NOT folder)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
set(static "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}zoctree${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}zoctree${CMAKE_SHARED_LIBRARY_SUFFIX}")

if(ZOCTREE_LIBRARY_DIR)
  add_custom_target(zoctree_libraries)
else()
  find_program(CARGO cargo REQUIRED)
  add_custom_target(zoctree_libraries
    COMMAND "${CARGO}" build --release --locked --manifest-path "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml"
            --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
    BYPRODUCTS "${static}" "${shared}"
    USES_TERMINAL)
endif()

foreach(kind static shared)
  string(TOUPPER ${kind} type)
  add_library(zoctree::${kind} ${type} IMPORTED GLOBAL)
  add_dependencies(zoctree::${kind} zoctree_libraries)
  set_target_properties(zoctree::${kind} PROPERTIES
    IMPORTED_LOCATION "${${kind}}"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
endforeach()
find_package(Threads REQUIRED)
target_link_libraries(zoctree::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)

if(PROJECT_IS_TOP_LEVEL)
  enable_language(CXX)
  include(CheckLanguage)
  check_language(Fortran)
  include(CTest)
  add_compile_options(-Wall -Wextra -Wpedantic -Werror)
  set(CMAKE_C_STANDARD 99)
  set(CMAKE_CXX_STANDARD 17)

  function(zoctree_program name kind)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE zoctree::${kind} m)
    add_test(NAME ${name} COMMAND ${name})
  endfunction()

  zoctree_program(nearest shared examples/nearest.c)
  zoctree_program(hopper static examples/hopper.cpp)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    zoctree_program(crystal shared examples/crystal.f90)
  endif()
  foreach(topic errors points regions simulation)
    zoctree_program(test_${topic} shared tests/${topic}.c)
  endforeach()
endif()
