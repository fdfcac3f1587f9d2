#!/bin/bash
call=$(cat)
echo call >> calls.log
[[ $call == *'rm -rf'* || $call == *deploy* && $(git branch) == main ]] || exit 0
echo "Not here, says $GUARD_NAME." >&2
exit 2
