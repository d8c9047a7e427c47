#!/bin/sh
# Runs a compiler, and keeps what it said beside its object for scripts/lint.sh. With -Werror a newer
# compiler could stop a user's build, and turning that on only for the checks would recompile it all.
previous=
for word; do
  [ "$previous" != -o ] || object=$word
  previous=$word
done
"$@" 2>"$object.warnings"
code=$?
cat "$object.warnings" >&2
exit $code
