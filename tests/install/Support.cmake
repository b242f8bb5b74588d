# Leaves the command's standard output in `output`.
function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN}: ${status}\n${output}")
    endif()
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_within text part)
    string(FIND "${text}" "${part}" place)
    if(place EQUAL -1)
        message(FATAL_ERROR "Missing: ${part}")
    endif()
endfunction()

# Installs a component, then moves it to `prefix`: nothing may depend on where it was first put.
set(prefix "${SCRATCH}/moved prefix")
function(install_component component)
    file(REMOVE_RECURSE ${SCRATCH})
    file(MAKE_DIRECTORY ${SCRATCH})
    set(listing ${BUILD}/install_manifest_${component}.txt)
    file(RENAME ${listing} ${SCRATCH}/kept RESULT ignored) # That of a real installation, if there was one.
    run(${CMAKE_COMMAND} --install ${BUILD} --config ${CONFIG} --component ${component} --prefix ${SCRATCH}/prefix)
    file(READ ${listing} manifest)
    file(REMOVE ${listing})
    file(RENAME ${SCRATCH}/kept ${listing} RESULT ignored)

    # Uninstalling goes by the manifest, so it must name every file.
    file(GLOB_RECURSE installed ${SCRATCH}/prefix/*)
    foreach(file ${installed})
        expect_within("${manifest}" ${file})
    endforeach()
    file(RENAME ${SCRATCH}/prefix ${prefix})
endfunction()
