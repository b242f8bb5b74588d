# Builds examples/hook against the installed core and runs it.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/Support.cmake)
install_component(library)

# The example is given every installed header, so that none can need one that was left out.
file(COPY ${SOURCE}/examples/hook DESTINATION ${SCRATCH})
file(GLOB_RECURSE headers RELATIVE ${prefix}/include/vitrine ${prefix}/include/vitrine/*.h)
foreach(header ${headers})
    file(APPEND ${SCRATCH}/hook/main.cpp "#include <${header}>\n")
endforeach()

run(${CMAKE_COMMAND} -S ${SCRATCH}/hook -B ${SCRATCH}/build -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS} -DCMAKE_EXE_LINKER_FLAGS=${LINK_FLAGS})
run(${CMAKE_COMMAND} --build ${SCRATCH}/build --config ${CONFIG})
find_program(hook hook PATHS ${SCRATCH}/build PATH_SUFFIXES ${CONFIG} NO_DEFAULT_PATH REQUIRED)
run(${hook} ${SOURCE}/tests/fixtures/models/vit ${SOURCE}/tests/fixtures/models/photo.png)

# From transformers: the norms of hidden[1:, 0] in fixtures/models/expected/vit.safetensors.
expect_within("${output}" "layer 1: 7.63\nlayer 2: 8.88\nlayer 3: 10.74\nlayer 4: 13.56\n")
file(REMOVE_RECURSE ${SCRATCH})
