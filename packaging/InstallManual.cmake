# Writes `page` from the help of `program`, and installs it in `folder`.

function(ask_program result)
    execute_process(COMMAND ${program} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    string(REPLACE "“" "\\(lq" text "${text}")
    string(REPLACE "”" "\\(rq" text "${text}")
    string(STRIP "${text}" text)
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

ask_program(version --version)
ask_program(overview --help)
string(REGEX REPLACE ".*\n\n" "" notes "${overview}")
string(REGEX MATCHALL "\n  vitrine [a-z][a-z-]*" names "${overview}")
list(TRANSFORM names REPLACE ".* " "")
list(REMOVE_DUPLICATES names)

set(commands "")
foreach(name ${names})
    ask_program(help ${name} --help)
    string(REGEX REPLACE "^Usage: ([^\n]*)\n\n" ".SS \\1\n" help "${help}")
    string(REPLACE "\n\nFlags:" "" help "${help}")
    # A flag and the name of its value, if it has one. The description may start on the next line.
    string(REGEX REPLACE "\n  ((-., )?--[^ \n]+( [^ \n]+)?)[ \n]+" "\n.TP\n.B \\1\n" help "${help}")
    string(REPLACE "\n\n" "\n.PP\n" help "${help}")
    string(REPLACE "-" "\\-" help "${help}")
    string(APPEND commands "${help}\n")
endforeach()
string(STRIP "${commands}" commands)
string(TIMESTAMP date %Y-%m-%d UTC)

configure_file(${CMAKE_CURRENT_LIST_DIR}/vitrine.1.in ${page} @ONLY NO_SOURCE_PERMISSIONS)
cmake_path(APPEND prefixed "${CMAKE_INSTALL_PREFIX}/" ${folder})
file(INSTALL ${page} DESTINATION ${prefixed})
file(REMOVE ${page}) # It may belong to root.
