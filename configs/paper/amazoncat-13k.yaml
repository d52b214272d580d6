# pxml reproduce configs/paper/amazoncat-13k.yaml FOLDER
name: AmazonCat-13K
labels: 13330
a: 0.55
b: 1.5
runs: 3
