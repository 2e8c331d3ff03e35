# Installs `build` into `staged`, and takes from there what the wheel needs, into one folder.
execute_process(COMMAND ${CMAKE_COMMAND} --install ${build} --prefix ${staged} --strip COMMAND_ERROR_IS_FATAL ANY)
set(native ${CMAKE_INSTALL_PREFIX}/neckline/native)

function(take folder)
  list(TRANSFORM ARGN PREPEND ${staged}/)
  file(GLOB_RECURSE files ${ARGN})
  if(NOT files)
    message(FATAL_ERROR "The build has installed nothing like ${ARGN}")
  endif()
  file(MAKE_DIRECTORY ${native}/${folder})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    # This follows links, which a wheel cannot hold.
    file(COPY_FILE ${file} ${native}/${folder}/${name})
  endforeach()
endfunction()

take(. neckline neckline.exe)
# Not the CUDA module, which holds NVIDIA's runtime under other terms.
take(. libneckline.so neckline.dll)
take(weights *.safetensors)
file(GLOB_RECURSE licences LIST_DIRECTORIES ON ${staged}/licences)
list(FILTER licences INCLUDE REGEX "/licences$")
file(COPY ${licences} DESTINATION ${native})
