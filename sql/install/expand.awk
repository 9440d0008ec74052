# Makes the install script from its parts.
#
#   @include file | name=value | ...
#
# stands for that file of this directory, with each ${name} in it replaced by the value. A file also
# sees the names of those that include it. A line that ends in a backslash goes on in the next.
#
# ${C} ends a CREATE FUNCTION: it binds function f to the library's symbol sketch_f.

function substitute(line, names,    name) {
  while (match(line, /\$\{[A-Za-z_]+\}/)) {
    name = substr(line, RSTART + 2, RLENGTH - 3)
    if (!(name in names)) fail("${" name "} has no value")
    line = substr(line, 1, RSTART - 1) names[name] substr(line, RSTART + RLENGTH)
  }
  return line
}

function include(directive, outer,    names, name, parts, count, i, equals) {
  for (name in outer) names[name] = outer[name]
  count = split(substr(directive, length("@include ") + 1), parts, / +\| +/)
  for (i = 2; i <= count; i++) {
    equals = index(parts[i], "=")
    names[substr(parts[i], 1, equals - 1)] = substr(parts[i], equals + 1)
  }
  expand(directory parts[1], names)
}

function expand(file, names,    line, more, words, status) {
  while ((status = (getline line < file)) > 0) {
    while (sub(/\\$/, "", line) && (getline more < file) > 0) line = line more
    if (split(line, words, /[ (]/) > 2 && words[1] words[2] == "CREATEFUNCTION")
      names["C"] = "IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_" words[3] "'"
    line = substitute(line, names)
    if (line ~ /^@include /) include(line, names)
    else print line
  }
  if (status < 0) fail("cannot read " file)
  close(file)
}

function fail(message) {
  print "expand.awk: " message > "/dev/stderr"
  exit 1
}

BEGIN {
  directory = ARGV[1]
  sub(/[^\/]*$/, "", directory)
  split("", none)
  expand(ARGV[1], none)
}
