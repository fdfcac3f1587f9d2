set -e
git init -q -b topic
echo one > a.txt
git add a.txt
git commit -qm first
echo two > a.txt
echo new > b.txt
