# Installs the program with its desktop files, and checks them against the program.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/Support.cmake)
install_component(app)
set(vitrine ${prefix}/bin/vitrine)

run(${vitrine} classify sample:chelsea --model ${SOURCE}/tests/fixtures/models/vit --top 10)
expect_within("${output}" "golden retriever")

run(${vitrine} export sample:chelsea --model ${SOURCE}/tests/fixtures/models/vit --view rollout -o ${SCRATCH}/a.svg)
file(READ ${SCRATCH}/a.svg figure)
expect_within("${figure}" "</svg>")

# The DICOM module is found from the moved program, and only there.
if(HAS_DICOM)
    set(classify_scan ${vitrine} classify ${SOURCE}/tests/fixtures/scans/ct.jpeg2000.dcm --json
        --model ${SOURCE}/tests/fixtures/models/vit)
    run(${classify_scan})
    expect_within("${output}" "\"predictions\"")
    file(REMOVE_RECURSE ${prefix}/lib/vitrine/modules)
    execute_process(COMMAND ${classify_scan} OUTPUT_QUIET ERROR_VARIABLE complaint)
    expect_within("${complaint}" "cannot read DICOM")
endif()

# The manual page has every command, and an entry for each of its flags.
file(READ ${prefix}/share/man/man1/vitrine.1 manual)
string(REPLACE "\\-" "-" manual "${manual}")
run(${vitrine} --help)
string(REGEX MATCHALL "vitrine [a-z][a-z-]*" usages "${output}")
expect_within("${usages}" "vitrine classify")
foreach(usage ${usages})
    expect_within("${manual}" ".SS ${usage}")
    string(REPLACE "vitrine " "" command ${usage})
    run(${vitrine} ${command} --help)
    string(REGEX MATCHALL "\n  (-., )?--[-a-z]+" flags "${output}")
    foreach(flag ${flags})
        string(STRIP "${flag}" flag)
        expect_within("${manual}" ".TP\n.B ${flag}")
    endforeach()
endforeach()

# Each of our types that the desktop entry opens is defined, and its icon is there.
file(READ ${prefix}/share/applications/vitrine.desktop entry)
file(READ ${prefix}/share/mime/packages/vitrine.xml definitions)
string(REGEX MATCHALL "application/x-vitrine-[a-z]+" types "${entry}")
expect_within("${types}" lesson)
foreach(type ${types})
    expect_within("${definitions}" "type=\"${type}\"")
endforeach()
string(REGEX MATCH "\nIcon=([^\n]+)" icon "${entry}")
file(READ ${prefix}/share/icons/hicolor/scalable/apps/${CMAKE_MATCH_1}.svg icon)
expect_within("${icon}" "<svg")

# Whatever is in resources/ is built into the program, so what has terms of its own needs its credit.
file(READ ${prefix}/share/doc/vitrine/copyright credits)
file(GLOB resources RELATIVE ${SOURCE} ${SOURCE}/resources/*/LICENSE ${SOURCE}/resources/*/README.md)
list(TRANSFORM resources REPLACE "[^/]+$" "")
file(GLOB samples RELATIVE ${SOURCE} ${SOURCE}/resources/samples/*.png ${SOURCE}/resources/samples/*.jpg)
foreach(resource ${resources} ${samples})
    expect_within("${credits}" ${resource})
endforeach()
file(REMOVE_RECURSE ${SCRATCH})
