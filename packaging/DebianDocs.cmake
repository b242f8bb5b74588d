# Run by CPack on the staged files. Debian wants a changelog, and wants it and the manual page compressed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(changelog ${share}/doc/vitrine/changelog)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${changelog} "vitrine (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Package Vitrine ${CPACK_PACKAGE_VERSION}. Its history is in the Git log of the source.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
execute_process(COMMAND gzip -9n ${changelog} ${share}/man/man1/vitrine.1 COMMAND_ERROR_IS_FATAL ANY)
