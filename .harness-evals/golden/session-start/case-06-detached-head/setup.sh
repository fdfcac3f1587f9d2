set -e
git init -q
git commit -q --allow-empty -m first
git checkout -q --detach
