# ANYFFT_OLD_LIBSTDCXX: the binaries ask of the system's libstdc++ only what GCC 8's has. The few later parts that
# they use come from the compiler's archive, as with Red Hat's toolsets. Linking all of that would give each library
# an operator new and an exception state of its own. tests/package/check.sh fails if a part is missing here.
block()
  set(parts cow-stdexcept.o eh_ptr.o floating_to_chars.o fs_dir.o fs_ops.o fs_path.o functexcept.o
    lt5-sstream-inst.o snprintf_lite.o sstream-inst.o)
  set(folder ${PROJECT_BINARY_DIR}/later-libstdc++)
  if(NOT ${folder}/parts.a IS_NEWER_THAN ${CMAKE_CURRENT_LIST_FILE} OR NOT EXISTS ${folder}/parts.a)
    file(REMOVE_RECURSE ${folder})
    file(MAKE_DIRECTORY ${folder})
    set(there WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
      OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE ${there})
    execute_process(COMMAND ${CMAKE_AR} x ${archive} ${parts} ${there})
    # The shared library hides __terminate(handler). std::terminate() serves as well.
    execute_process(COMMAND ${CMAKE_OBJCOPY} --redefine-sym=_ZN10__cxxabiv111__terminateEPFvvE=_ZSt9terminatev eh_ptr.o ${there})
    # Only the Python module takes this, for the move constructor of runtime_error, and its linker drops the rest.
    execute_process(COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=_ZNSt13runtime_errorC2EOS_ cow-stdexcept.o ${there})
    execute_process(COMMAND ${CMAKE_AR} rcs parts.a ${parts} ${there})
  endif()
endblock()
string(PREPEND CMAKE_CXX_STANDARD_LIBRARIES " -Wl,--exclude-libs=parts.a '${PROJECT_BINARY_DIR}/later-libstdc++/parts.a' ")
