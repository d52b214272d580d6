# pxml reproduce configs/paper/wiki10-31k.yaml FOLDER
name: Wiki10-31K
labels: 30938
a: 0.55
b: 1.5
runs: 3
