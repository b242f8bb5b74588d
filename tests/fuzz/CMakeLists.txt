option(VITRINE_FUZZERS "Link the libFuzzer targets, as scripts/fuzz does" OFF)
if(VITRINE_FUZZERS)
    target_compile_options(vitrine_core PRIVATE -O1) # Unoptimised under the sanitizers, it is too slow to fuzz.
endif()

set(fixtures ${PROJECT_SOURCE_DIR}/tests/fixtures)
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)

# What each target links, and the fixtures that it starts from.
set(Safetensors vitrine_core models/formats/*.safetensors checkpoints/bare/*.safetensors
    checkpoints/vit-pytorch/*.safetensors)
set(StateDictionary vitrine_core models/formats/*.pth models/formats/*.bin models/formats/*.pt checkpoints/bare/*.pth)
set(Config vitrine_core models/*config.json models/*.index.json)
set(Tokenizer vitrine_core tokenizers/clip/*.json tokenizers/*.txt tokenizers/*.py)
set(Scene vitrine_engine scenes/*.json)
set(Lesson vitrine_engine lessons/*.vitrine-lesson lessons/*.json ../../resources/lessons/*.json)
set(Classes vitrine_engine classes/*.vitrine-classes)

add_library(vitrine_replay STATIC Replay.cpp)
target_include_directories(vitrine_replay PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vitrine_replay PRIVATE Qt6::Core)

file(REMOVE_RECURSE ${seeds})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *Fuzzer.cpp)
foreach(source ${sources})
    string(REPLACE Fuzzer.cpp "" name ${source})
    set(patterns ${${name}})
    list(POP_FRONT patterns library)
    list(TRANSFORM patterns PREPEND ${fixtures}/)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${fixtures} ${patterns})
    file(MAKE_DIRECTORY ${seeds}/${name})
    foreach(file ${files})
        string(MAKE_C_IDENTIFIER ${file} seed)
        if(name STREQUAL "Config") # Its first line says which file the rest stands for.
            file(READ ${fixtures}/${file} text)
            file(WRITE ${seeds}/${name}/${seed} "${file}\n${text}")
        else()
            configure_file(${fixtures}/${file} ${seeds}/${name}/${seed} COPYONLY)
        endif()
    endforeach()

    add_library(${name}Entry OBJECT ${source})
    target_compile_definitions(${name}Entry PRIVATE VITRINE_FIXTURES="${fixtures}")
    target_link_libraries(${name}Entry PUBLIC ${library} Qt6::Core)

    add_executable(${name}Replay)
    target_link_libraries(${name}Replay PRIVATE ${name}Entry vitrine_replay)
    add_dependencies(core_suites ${name}Replay)
    add_test(NAME ${name}Replay COMMAND ${name}Replay ${seeds}/${name})
    set_tests_properties(${name}Replay PROPERTIES LABELS core TIMEOUT 600 ENVIRONMENT QT_QPA_PLATFORM=offscreen)

    if(VITRINE_FUZZERS)
        add_executable(${name}Fuzzer)
        target_link_libraries(${name}Fuzzer PRIVATE ${name}Entry)
        target_link_options(${name}Fuzzer PRIVATE -fsanitize=fuzzer)
    endif()
endforeach()
