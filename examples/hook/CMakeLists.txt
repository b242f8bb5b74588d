cmake_minimum_required(VERSION 3.22)
project(Hook LANGUAGES CXX)

find_package(Vitrine 0.1 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Gui) # Only to read the photo.

add_executable(hook main.cpp)
target_link_libraries(hook PRIVATE Vitrine::core Qt6::Gui)
