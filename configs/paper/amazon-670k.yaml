# pxml reproduce configs/paper/amazon-670k.yaml FOLDER
name: Amazon-670K
labels: 670091
a: 0.6
b: 2.6
runs: 3
