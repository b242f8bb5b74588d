# What every file is compiled with.

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${VITRINE_WERROR}>:-Werror>)
if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
    # GCC 12 would count on the registers that one file's copy of a template leaves alone, and link another's.
    add_compile_options(-fno-ipa-ra)
endif()

# A conda-forge environment's compiler goes with that environment's libraries, ahead of the system's.
if(DEFINED ENV{CONDA_PREFIX})
    file(TO_CMAKE_PATH "$ENV{CONDA_PREFIX}" conda)
    cmake_path(IS_PREFIX conda "${CMAKE_CXX_COMPILER}" is_conda_compiler)
    if(is_conda_compiler)
        list(APPEND CMAKE_PREFIX_PATH ${conda})
        set(CMAKE_FIND_FRAMEWORK LAST)
    endif()
endif()

include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
    #include <stop_token>
    #include <thread>
    int main() { return sizeof(std::jthread) == 0 || std::stop_token().stop_possible(); }" VITRINE_HAS_JTHREAD)
if(NOT VITRINE_HAS_JTHREAD)
    unset(VITRINE_HAS_JTHREAD CACHE)
    message(FATAL_ERROR "Vitrine needs std::jthread and std::stop_token, which libc++ has from version 20. "
        "The compiler of environment.yml has them: see docs/install.md.")
endif()

# Lowers the release build's -O3 in this folder. Only loops over pixels and numbers repay the time that it takes.
macro(vitrine_optimise level)
    string(REGEX REPLACE "-O[23]" "-O${level}" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endmacro()
