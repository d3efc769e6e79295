# Run by pbml_embed at build time: writes ${stem}.cpp from the files named in ${stem}.list.

file(READ ${stem}.list files)
list(LENGTH files count)
set(rows "")
foreach(file IN LISTS files)
  file(RELATIVE_PATH path ${folder} ${file})
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "      {\"${path}\", {\"${bytes}\", ${size}}},\n")
endforeach()

file(WRITE ${stem}.cpp "#include \"embedded/${name}.hpp\"

#include <array>

std::span<const pbml::EmbeddedFile> pbml::embedded::${function}() {
  static constexpr std::array<EmbeddedFile, ${count}> kFiles = {{
${rows}  }};
  return kFiles;
}
")
