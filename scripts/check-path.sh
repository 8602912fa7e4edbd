#!/bin/sh
# Usage: check-path.sh BIN. Warns if our `ant` in BIN and another, such as Apache Ant, hide one another.
set -fu
ours=$(cd "$1" && pwd -P)/ant
first='' other='' listed=''

IFS=:
for folder in $PATH; do
    [ -x "$folder/ant" ] || continue
    found=$(cd "$folder" && pwd -P)/ant
    first=${first:-$found}
    if [ "$found" = "$ours" ]; then listed=yes; else other=${other:-$found}; fi
done

[ -n "$listed" ] || echo "warning: $1 is not on PATH; add it to use the tools by name" >&2
if [ -n "$other" ] && [ "$first" = "$ours" ]; then
    echo "warning: $ours now hides $other (Apache Ant?); see \"Apache Ant\" in docs/install.md" >&2
elif [ -n "$other" ]; then
    echo "warning: $other (Apache Ant?) hides $ours; see \"Apache Ant\" in docs/install.md" >&2
fi
