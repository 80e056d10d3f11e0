# Most of a source's compile time goes on inline functions that every other source compiles too.
# Joining sources into one translation unit pays for those once.

# Writes a file with each source in a namespace of its own name, and then `ending`.
# Their includes come first, so that those inside the namespaces are empty.
function(write_joined_source file sources ending)
  set(includes "")
  set(bodies "")
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} lines REGEX "^#include ")
    list(APPEND includes ${lines})
    set(body "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    file(STRINGS ${source} plain_main REGEX "^int main\\(\\)")
    if(plain_main)
      # Outside the global namespace, main() may not leave out its return value.
      set(body "#define main() declared(); void main()\n${body}#undef main\n")
    endif()
    string(APPEND bodies "namespace joined_${name} {\n${body}}\n")
  endforeach()
  list(REMOVE_DUPLICATES includes)
  list(JOIN includes "\n" includes)
  file(CONFIGURE OUTPUT ${file} CONTENT "@includes@\n@bodies@@ending@" @ONLY)
endfunction()
